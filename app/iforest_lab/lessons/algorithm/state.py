"""Stepping through training and scoring on a forest small enough to follow by eye."""

from typing import ClassVar

import param

from iforest import IsolationForest, Tree
from iforest.utils.arrays import Floats
from iforest_lab.lessons.algorithm.pseudocode import SCORING, Moment, script
from iforest_lab.lessons.shared.plane import POINT_SET, PointLesson
from iforest_lab.messages import Notice
from iforest_lab.ui.lesson import Animation, action, derived_from

MAX_PSI = 32


class Algorithm(PointLesson):
    """Unlike the lessons before it, it samples rows and limits the height, as the paper does."""

    key = "algorithm"
    WHILE_ASKING: ClassVar = {"take_step", "play", "set"}  # until scoring gives the answer

    psi = param.Integer(default=16, bounds=(2, MAX_PSI))
    trees = param.Integer(default=3, bounds=(1, 5))
    step = param.Integer(default=1, bounds=(1, 1))

    @derived_from(*POINT_SET, "psi", "trees")
    def forest(self) -> IsolationForest:
        return IsolationForest(self.trees, self.psi, random_state=self.seed).fit(self.points.X)

    @derived_from("forest", "point")
    def moments(self) -> list[Moment]:
        return script(self.forest, self.x)

    @property
    def now(self) -> Moment:
        return self.moments[int(self.step) - 1]

    @property
    def shown(self) -> Tree:
        """The tree being grown or walked."""
        return self.forest.trees[self.now.tree]

    @property
    def scoring(self) -> bool:
        return self.now.line in SCORING

    @property
    def cutting(self) -> int | None:
        """The node whose cut this line is about, if any."""
        if self.now.line == "walk":
            return int(self.shown.parent[self.now.node])
        return self.now.node if self.now.line in ("column", "threshold", "split") else None

    @property
    def case(self) -> str:
        """The current line, and which way it went if there is more than one."""
        line, node, tree = self.now.line, self.now.node, self.shown
        match line:
            case "stop" if tree.size[node] == 1:
                return "stop_alone"
            case "stop":
                return (
                    "stop_limit"
                    if tree.depth[node] == self.forest.height_limit
                    else "stop_identical"
                )
            case "root" if self.row not in tree.sample:
                return "root_unseen"
            case "walk":
                return "walk_left" if node == tree.left[tree.parent[node]] else "walk_right"
            case "leaf" if tree.size[node] > 1:
                return "leaf_crowded"
        return line

    @derived_from("forest", "point")
    def score(self) -> float:
        return float(self.forest.anomaly_score(self.x)[0])

    @derived_from("forest", "point")
    def all_depths(self) -> Floats:
        return self.forest.path_length_by_tree(self.x).ravel()

    @property
    def depths(self) -> Floats:
        """The point's h in each tree that has been walked to its leaf."""
        walked = sum(moment.line == "leaf" for moment in self.moments[: self.step])
        return self.all_depths[:walked]

    @property
    def animation(self) -> Animation | None:
        """A long program is shown in strides."""
        last = len(self.moments)
        return Animation("step", [*range(1, last, -(-last // 120)), last], pause=900)

    @property
    def tick_after(self) -> int | None:
        return 900 if self.running else None

    @action
    def advance(self, by: int) -> None:
        self.take_step(by)

    @action
    def take_step(self, by: int) -> None:
        self.step = min(max(self.step + by, 1), len(self.moments))

    @action
    def jump(self, line: str) -> None:
        """Go to the next time that a line is carried out, starting again after the last."""
        at = [i for i, moment in enumerate(self.moments, 1) if moment.line == line]
        self.step = next((i for i in at if i > self.step), at[0] if at else self.step)

    @action
    def begin(self, line: str) -> None:
        """Go to the first time that a line is carried out."""
        self.step = len(self.moments)
        self.jump(line)

    @action
    def play(self) -> None:
        self.running = not self.running
        if self.running and self.step == len(self.moments):
            self.step = 1

    @action
    def tick(self) -> None:
        if self.running:
            self.advance(1)
            self.running = self.step < len(self.moments)

    @action
    def click_plane(self, row: int | None, *_: float) -> None:
        if row is not None and row < len(self.points):
            self.pick(row)

    @action
    def try_tiny(self) -> None:
        self.set_up(psi=min(4, len(self.points)), trees=1, step=1)
        self.play()

    @action
    def try_crowded(self) -> None:
        """Stop where c(size) stands in for the most cuts."""
        self.set_up(data="blob", edited="", psi=16)
        self.point = int(self.points.middle[0]) + 1
        sizes = [m.line == "leaf" and self.forest.trees[m.tree].size[m.node] for m in self.moments]
        self.step = sizes.index(max(sizes)) + 1

    @action
    def try_unseen(self) -> None:
        """Score a point that the first tree never sampled, the loneliest if there is one."""
        self.set_up(data="blob", edited="", psi=8)
        rows = *self.points.outliers, *range(len(self.points))
        self.point = next(int(row) for row in rows if row not in self.forest.samples[0]) + 1
        self.begin("root")

    def start_over(self) -> None:
        self.param.psi.bounds = 2, min(MAX_PSI, len(self.points))
        with param.discard_events(self):
            self.psi = min(self.psi, len(self.points))
        super().start_over()
        self._rewind()

    def _parse(self, name: str, text: str) -> object:
        """A link may ask for more rows than there are, and then means all of them."""
        if name == "psi" and len(self.points) < int(text) <= MAX_PSI:
            self.notices.append(Notice("algorithm.all_rows", {"n": len(self.points)}))
            return len(self.points)
        return super()._parse(name, text)

    @param.depends("psi", "trees", watch=True)
    def _rewind(self) -> None:
        self.param.step.bounds = 1, len(self.moments)
        self.step = 1

    @param.depends("step", watch=True)
    def _stop_asking(self) -> None:
        if self.is_asking and self.scoring:
            self.close_question()

    @param.depends("point", watch=True)
    def _rescore(self) -> None:
        """Training is the same for any point, so only scoring starts again."""
        self.param.step.bounds = 1, len(self.moments)
        self.step = min(self.step, self.moments.index(Moment("root", 0)) + 1)

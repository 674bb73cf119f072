"""Replaying one tree's cuts for one point, in a forest that has already been grown."""

from typing import ClassVar

import numpy as np
import param

from iforest import IsolationForest, Step, Tree, score_from_path_length
from iforest.utils.arrays import Floats
from iforest_lab.compute.points import decode
from iforest_lab.lessons.shared.plane import MAX_TREES, POINT_SET, PointLesson, full_forest
from iforest_lab.lessons.shared.replay import ReplayLesson
from iforest_lab.ui.lesson import TRANSIENT, Animation, action, choice, derived_from


class Cuts(PointLesson, ReplayLesson):
    """`cut` is only an index into the record: nothing is grown by stepping."""

    key = "cuts"
    EDITS: ClassVar = {"click_plane", "drag"}
    # One tree is a fair clue. The forest's verdict is the answer.
    WHILE_ASKING: ClassVar = {
        *("cut_once", "step_back", "play", "new_tree", "pick_outlier", "pick_middle"),
        *("click_node", "set", "randomize", "undo", *EDITS),
    }

    probe = param.String(default="", doc="A new point to follow, which no tree was grown on.")
    tree = param.Integer(default=1, bounds=(1, MAX_TREES))
    cut = param.Integer(default=0, bounds=(0, 0), doc="Cuts replayed so far.")
    tool = choice(["pick", "add", "delete"], doc="What a click on the plane does.")
    hovered = param.Integer(default=None, allow_None=True, precedence=TRANSIENT, doc="A node.")

    _has_isolated = False

    @property
    def hides_answer(self) -> bool:
        """A learner who has guessed counts the first point's cuts before being told them."""
        is_counting = self.question == "answered" and self.guess and not self._has_isolated
        return self.is_asking or bool(is_counting)

    @property
    def n_trees(self) -> int:
        """A hundred, unless a later tree was brought over from the forest lesson."""
        return -(-self.tree // 100) * 100

    @derived_from(*POINT_SET, "n_trees")
    def forest(self) -> IsolationForest:
        """The forest that gives the verdict."""
        return full_forest(self.points, self.n_trees, self.seed)

    @derived_from("forest", "tree")
    def shown(self) -> Tree:
        """The tree being replayed."""
        return self.forest.trees[int(self.tree) - 1]

    @property
    def x(self) -> Floats:
        return decode(self.probe, self.points.frame, 1, 1)[0] if self.probe else super().x

    @derived_from("shown", "point", "probe")
    def steps(self) -> list[Step]:
        """The cuts that isolate the point."""
        return self.shown.trace(self.x)

    @derived_from("shown", "point", "probe")
    def path(self) -> list[int]:
        """The nodes from the root to the point's leaf."""
        return self.shown.path(self.shown.leaves(self.x)[0])

    @derived_from("forest", "point", "probe")
    def depths(self) -> Floats:
        """The point's h in each tree."""
        return self.forest.path_length_by_tree(self.x).ravel()

    @derived_from("forest")
    def every_depth(self) -> Floats:
        """Each point's h in each tree."""
        return self.forest.path_length_by_tree(self.points.X)

    @property
    def mean_cuts(self) -> tuple[float, float]:
        """Mean cuts for the outliers, and for the points from the middle."""
        depth = self.every_depth.mean(axis=1)
        return depth[self.points.outliers].mean(), depth[self.points.middle].mean()

    @property
    def score(self) -> float:
        """The picked point's."""
        return float(score_from_path_length(self.depths.mean(), len(self.points)))

    @property
    def left_in_cell(self) -> int:
        """The points that the cuts so far have left together, the picked one included."""
        return int(self.shown.size[self.path[self.cut]])

    @property
    def done(self) -> bool:
        """Whether the replay has reached the leaf."""
        return bool(self.cut == len(self.steps))

    @property
    def animation(self) -> Animation | None:
        return Animation("cut", range(len(self.steps) + 1))

    @property
    def tick_after(self) -> int | None:
        return 750 if self.running else None

    @action
    def pick_middle(self) -> None:
        """Those that the first tree treats much as the whole forest does come first."""
        h = self.every_depth[self.points.middle]
        self._pick_next(self.points.middle[np.abs(h[:, 0] - h.mean(axis=1)).argsort(kind="stable")])

    @action
    def cut_once(self) -> None:
        self.cut = min(self.cut + 1, len(self.steps))

    @action
    def step_back(self) -> None:
        self.cut = max(self.cut - 1, 0)

    @action
    def advance(self, by: int) -> None:
        """Past isolation, the clicker goes on to the other kind of point."""
        if by < 0 or not self.done:
            self.cut = max(self.cut + by, 0)
        elif self.row in self.points.outliers:
            self.pick_middle()
        else:
            self.new_tree()
            self.pick_outlier()

    @action
    def new_tree(self) -> None:
        self.tree = self.tree % self.n_trees + 1

    @action
    def randomize(self) -> None:
        self.edited = ""
        self.next_seed()

    @action
    def point_at(self, node: int | None) -> None:
        self.hovered = node if node is not None and node < len(self.shown) else None

    @action
    def click_node(self, node: int | None, *_: float) -> None:
        """A leaf picks its point. Any other node replays as far as that node."""
        if node is None or node >= len(self.shown):
            return
        if node not in self.path:
            depth = int(self.shown.depth[node])
            self.pick(int(np.argmax(self.shown.leaves(self.points.X, depth) == node)))
        self.cut = self.path.index(node)

    @action
    def click_plane(self, row: int | None, x: float, y: float) -> None:
        X = self.points.X
        if self.tool == "add":
            self._edit(np.vstack([X, self.points.frame.nearest(x, y)]), pick=len(X))
        elif row is None or row >= len(X):
            return
        elif self.tool == "delete":
            picked = self.row
            self._edit(np.delete(X, row, axis=0), pick=max(picked - (row <= picked), 0))
        else:
            self.pick(row)

    @action
    def drag(self, row: int, x: float, y: float) -> None:
        if row < len(self.points):
            X = self.points.X.copy()
            X[row] = self.points.frame.nearest(x, y)
            self._edit(X, pick=row)

    @action
    def try_middle(self) -> None:
        self.set_up(data="blob", edited="", tree=1, cut=0)
        self.pick_middle()
        self.play()

    @action
    def try_company(self) -> None:
        """Give the loneliest point five close neighbours."""
        self.set_up(data="blob", edited="")
        row, turn = self.points.outliers[0], np.arange(5) * 2 * np.pi / 5
        around = self.points.X[row] + 0.4 * np.c_[np.cos(turn), np.sin(turn)]
        self._edit(np.vstack([self.points.X, around]), pick=int(row))
        self.staged = self.edited
        self.play()

    @action
    def try_faithful(self) -> None:
        self.set_up(data="faithful", edited="", probe="", cut=0)
        self.play()

    def _edit(self, X: Floats, pick: int) -> None:
        self.change_points(X)
        self.pick(pick)

    def pick(self, row: int) -> None:
        self.set_up(probe="", point=row + 1)

    def start_over(self) -> None:
        with param.discard_events(self):
            self.probe = ""
        super().start_over()
        self._rewind()

    @param.depends("cut", watch=True)
    def _note_isolation(self) -> None:
        self._has_isolated |= self.done

    @param.depends("point", watch=True)
    def _drop_probe(self) -> None:
        self.probe = ""

    @param.depends("point", "probe", "tree", watch=True)
    def _rewind(self) -> None:
        self.param.cut.bounds = 0, len(self.steps)
        self.set_up(cut=0, hovered=None)

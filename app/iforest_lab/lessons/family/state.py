"""Four forests on the same points, and a replay of one tree of any of them."""

from typing import Any, ClassVar

import numpy as np
import param

from iforest import Step, Tree
from iforest.utils.arrays import Floats
from iforest_lab.compute.jobs import Job
from iforest_lab.compute.sweeps import Sweep
from iforest_lab.lessons.family import forests
from iforest_lab.lessons.family.forests import METHODS, TREES, Picture
from iforest_lab.lessons.family.shapes import FRAME, PLACES, points
from iforest_lab.plots.cells import normal
from iforest_lab.ui.lesson import Animation, Lesson, action, choice, derived_from


class Family(Lesson):
    """The maps fill in one after another, and then the comparison on real data."""

    key = "family"
    METHODS, TREES, PSI, CODISP_SCALE = METHODS, TREES, forests.PSI, forests.CODISP_SCALE
    BEFORE: ClassVar = {"level": 0, "method": "standard"}
    WHILE_ASKING: ClassVar = {"next_seed", "click_plane"}

    data = choice(PLACES)
    level = param.Integer(default=1, bounds=(0, 1), doc="The extended forest's extension level.")
    method = choice(METHODS, default="extended")
    x = param.Number(default=2.2, bounds=(FRAME.low[0], FRAME.high[0]), step=0.1)
    y = param.Number(default=2.2, bounds=(FRAME.low[1], FRAME.high[1]), step=0.1)
    tree = param.Integer(default=1, bounds=(1, TREES))
    cut = param.Integer(default=0, bounds=(0, 0), doc="Cuts replayed so far.")
    real = choice(["breastw", "satellite", "ionosphere", "shuttle"])

    @property
    def X(self) -> Floats:
        return points(self.data, self.seed)

    @derived_from("level")
    def in_use(self) -> dict[str, str]:
        """At extension level 0, the extended forest is the standard one."""
        return {name: name for name in METHODS} | ({} if self.level else {"extended": "standard"})

    @derived_from("data", "seed", "level")
    def pictures(self) -> Sweep[str, Picture]:
        tasks = {name: (method, self.data, self.seed) for name, method in self.in_use.items()}
        return self.sweep_of(forests.picture, tasks)

    @derived_from("real", "seed")
    def aucs(self) -> Sweep[str, float]:
        tasks = {method: (method, self.real, self.seed) for method in METHODS}
        return self.sweep_of(forests.real_auc, tasks)

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.pictures, self.aucs]

    @derived_from("data", "seed", "level", "method", "tree")
    def shown(self) -> Tree:
        """The tree being replayed."""
        model = forests.forest(self.in_use[self.method], self.data, self.seed)
        return model.trees[int(self.tree) - 1]

    @derived_from("shown", "x", "y")
    def steps(self) -> list[Step]:
        """The cuts that the chosen place meets."""
        return self.shown.trace([self.x, self.y])

    @derived_from("shown", "x", "y")
    def path(self) -> list[int]:
        """The nodes from the root to its leaf."""
        return self.shown.path(self.shown.leaves([self.x, self.y])[0])

    @property
    def weights(self) -> Floats:
        """Those of x and y in the latest cut."""
        return normal(self.shown, self.path[self.cut - 1])

    @property
    def sides(self) -> Floats:
        """The width and height of the sampled points that the latest cut was drawn among."""
        sampled, depth = self.X[self.shown.sample], self.cut - 1
        return np.ptp(sampled[self.shown.leaves(sampled, depth) == self.path[depth]], axis=0)

    @property
    def done(self) -> bool:
        """Whether the replay has reached the leaf."""
        return bool(self.cut == len(self.steps))

    @derived_from("seed")
    def ghost(self) -> Floats:
        """The standard forest's scores for the ghost and for a place as far away."""
        return forests.forest("standard", "two_blobs", self.seed).anomaly_score(PLACES["two_blobs"])

    @property
    def animation(self) -> Animation | None:
        return Animation("cut", range(len(self.steps) + 1))

    @action
    def predict(self, option: str) -> None:
        """The question is about the standard forest on two crowds, whatever a link has set."""
        if self.is_asking:
            self.show("standard", "two_blobs")
        super().predict(option)

    @action
    def advance(self, by: int) -> None:
        """First the cuts tilt, and then each forest is replayed in turn."""
        if by > 0 and not (self.level or self.cut):
            self.level = 1
        elif by < 0 and self.method == "standard" and not self.cut:
            self.level = 0
        else:
            self.replay(by)

    @action
    def replay(self, by: int) -> None:
        """One cut on or back. Past either end, on to the next method."""
        names = list(METHODS)
        if 0 <= self.cut + by <= len(self.steps):
            self.cut += by
        elif 0 <= (at := names.index(self.method) + by) < len(names):
            self.method = names[at]
            self.cut = 0 if by > 0 else len(self.steps)

    @action
    def new_tree(self) -> None:
        self.tree = self.tree % TREES + 1

    @action
    def follow(self, place: int) -> None:
        """Follow A (0) or B (1)."""
        self.x, self.y = PLACES[self.data][place]

    @action
    def click_plane(self, _: None, x: float, y: float) -> None:
        if not self.is_asking:  # There is no star to move yet.
            self.x, self.y = FRAME.nearest(x, y).round(1).tolist()

    @action
    def show(self, method: str, data: str) -> None:
        """A method at its most telling: its map, or else its first cut."""
        self.set("data", data)
        self.set("method", method)
        self.follow(0)
        self.level = int(method != "standard")
        if method == "random_cut":
            self.tree = forests.first_to_cut_the_long_side(data, self.seed)
        self.cut = int(method in ("sciforest", "random_cut"))

    @action
    def try_tilt(self) -> None:
        self.show("extended", "blob")

    @action
    def try_clusters(self) -> None:
        self.show("sciforest", "clusters")

    @action
    def try_hole(self) -> None:
        self.set_up(data="ring", method="sciforest", level=1, cut=0)

    @param.depends("data", watch=True)
    def _data_changed(self) -> None:
        self.follow(0)
        self._rewind()

    @param.depends("seed", "level", "method", "x", "y", "tree", watch=True, on_init=True)
    def _rewind(self) -> None:
        self.param.cut.bounds = 0, len(self.steps)
        self.cut = 0

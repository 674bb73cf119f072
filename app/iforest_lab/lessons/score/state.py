"""One value of E[h] on the score curve, among the real points of a forest."""

import math
from typing import NamedTuple

import numpy as np
import param

from iforest import IsolationForest, c, score_from_path_length
from iforest.engine.record import Nodes
from iforest.engine.routing import walk
from iforest.utils.arrays import Floats
from iforest_lab.compute.points import Points, named
from iforest_lab.lessons.score.searches import SEARCHES, mean_search_depths, search_tree
from iforest_lab.lessons.shared.own_points import OWN, OwnPointsLesson
from iforest_lab.ui.lesson import action, choice, derived_from

MAX_N = 1024


class Search(NamedTuple):
    """One failed search."""

    tree: Nodes
    target: int
    leaf: int


class Score(OwnPointsLesson):
    """The forest is grown in full on n rows, so c(n) is the average number of cuts."""

    key = "score"
    SEARCHES = SEARCHES
    SIZES = (2, 3, 4, 6, 8, 12, 16, 24, 30, 48, 64, 96, 128, 192, 256, 512, MAX_N)

    data = choice(["blob", "faithful"])
    n = param.Integer(default=30, bounds=(2, MAX_N))
    depth = param.Number(default=3.0, bounds=(0, 29), step=0.01, doc="E[h]")
    search = param.Integer(default=0, bounds=(0, 999), doc="Which example search is shown.")

    _wanted_depth = 3.0  # which a small n may have cut short

    @derived_from(*OWN, "data", "seed", "n")
    def points(self) -> Points:
        if self.data == "own":
            return self.own_points
        return named(self.data, self.seed, max(self.n, 30))

    @derived_from("points", "seed", "n")
    def real_depths(self) -> Floats:
        """E[h] of every point."""
        forest = IsolationForest(100, self.n, max_depth=None, random_state=self.seed)
        return forest.fit(self.points.X).path_length(self.points.X)

    @property
    def real_scores(self) -> Floats:
        return score_from_path_length(self.real_depths, self.n)

    @property
    def row(self) -> int | None:
        """The real point that the marker is on, if any."""
        row = int(np.abs(self.real_depths - self.depth).argmin())
        return row if abs(self.real_depths[row] - self.depth) < 0.0051 else None

    @property
    def score(self) -> float:
        return float(score_from_path_length(self.depth, self.n))

    @property
    def landmarks(self) -> dict[str, float]:
        return {"zero": 0.0, "average": c(self.n), "longest": self.n - 1.0}

    @property
    def reach(self) -> int:
        """How far the axis is to scale. Beyond 5 c(n) the curve lies flat."""
        return min(int(self.n) - 1, math.ceil(5 * c(self.n)))

    @property
    def to_scale(self) -> float:
        """The share of the axis that is to scale. The flat tail is squeezed into the rest."""
        return 0.86 if self.reach < self.n - 1 else 1.0

    @derived_from("seed")
    def simulated(self) -> Floats:
        """The mean depth of failed searches, for n from 2 up."""
        return mean_search_depths(MAX_N, self.seed)

    @derived_from("seed", "search")
    def example(self) -> Search:
        """A search for an even number among seven odd keys."""
        random = np.random.RandomState([self.seed, self.search])
        tree = search_tree(random.permutation(range(1, 15, 2)).tolist())
        target = 2 * int(random.randint(8, dtype=np.int32))
        leaf = walk(tree, np.array([[float(target)]]), tree.roots, tree.height)
        return Search(tree, target, int(leaf[0]))

    @action
    def go_to(self, landmark: str) -> None:
        self.depth = self.landmarks[landmark]

    @action
    def advance(self, by: int) -> None:
        """A cut at a time, stopping at each landmark."""
        stops = sorted({*map(float, range(self.reach)), *self.landmarks.values()})
        self.depth = self.next_stop(stops, self.depth, by)

    @action
    def click_point(self, row: int | None, *_: float) -> None:
        if row is not None and row < len(self.points):
            self.depth = min(round(float(self.real_depths[row]), 2), self.n - 1)

    @action
    def another_search(self) -> None:
        self.search = (self.search + 1) % 1000

    @action
    def try_oddest(self) -> None:
        self.click_point(int(self.real_depths.argmin()))

    @action
    def try_halving(self) -> None:
        self.set_up(data="blob", n=30, depth=2 * c(30))

    @action
    def try_larger(self) -> None:
        self.set_up(data="blob", n=MAX_N, depth=6)

    @param.depends("data", "own", watch=True)
    def _limit_n(self) -> None:
        most = len(self.points) if self.data != "blob" else MAX_N
        self.n = min(self.n, most)
        self.param.n.bounds = 2, most

    @param.depends("n", watch=True)
    def _limit_depth(self) -> None:
        self.param.depth.bounds = 0, self.n - 1
        with param.discard_events(self):
            self.depth = min(self._wanted_depth, self.n - 1)

    @param.depends("depth", watch=True)
    def _note_depth(self) -> None:
        self._wanted_depth = self.depth

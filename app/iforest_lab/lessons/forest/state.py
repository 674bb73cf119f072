"""A forest that gains trees, and what they say about an odd, an ordinary and a new point."""

from typing import NamedTuple

import numpy as np
import param

from iforest import IsolationForest, score_from_path_length
from iforest.utils.arrays import Floats
from iforest_lab.compute.points import DATA, decode, encode
from iforest_lab.compute.score_maps import score_map
from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.lessons.shared.plane import MAX_TREES, POINT_SET, PlaneLesson, full_forest
from iforest_lab.ui.lesson import action, choice, derived_from


class Followed(NamedTuple):
    """One point through all the trees."""

    place: Floats
    depths: Floats  # h in each tree
    score: float

    @property
    def latest(self) -> float:
        """h in the newest tree."""
        return float(self.depths[-1])

    @property
    def mean(self) -> float:
        """E[h]."""
        return float(self.depths.mean())

    @property
    def running_mean(self) -> Floats:
        """E[h] after each tree."""
        mean: Floats = self.depths.cumsum() / np.arange(1, len(self.depths) + 1)
        return mean

    @property
    def standard_error(self) -> float:
        """How far E[h] is likely to be from where it would settle. It takes two trees."""
        return float(self.depths.std(ddof=1) / np.sqrt(len(self.depths)))


class Forest(PlaneLesson):
    """Its trees are those of the cuts lesson, so any of them can be replayed there."""

    key = "forest"

    data = choice(DATA, default="faithful")
    trees = param.Integer(default=1, bounds=(1, MAX_TREES))
    probe = param.String(default="", doc="A new point, which no tree was grown on.")

    @derived_from(*POINT_SET, "trees")
    def forest(self) -> IsolationForest:
        return full_forest(self.points, self.trees, self.seed)

    @derived_from("forest")
    def map(self) -> Floats:
        return score_map(self.forest, self.points.frame)

    @property
    def rows(self) -> tuple[int, int]:
        """The odd point and the ordinary one."""
        return int(self.points.outliers[0]), int(self.points.middle[0])

    @derived_from("forest", "probe")
    def followed(self) -> dict[str, Followed]:
        """The points by kind: odd, ordinary and, if one was placed, new."""
        places = self.points.X[list(self.rows)]
        if self.probe:
            places = np.vstack([places, decode(self.probe, self.points.frame, 1, 1)])
        depths = self.forest.path_length_by_tree(places)
        scores = score_from_path_length(depths.mean(axis=1), self.forest.psi)
        kinds = "odd", "ordinary", "new"
        return dict(zip(kinds, map(Followed, places, depths, scores, strict=True), strict=False))

    @derived_from(*POINT_SET)
    def standard_errors(self) -> list[float]:
        """Of the odd point's mean depth, with 10 trees and with 100."""
        depths = full_forest(self.points, 100, self.seed).path_length_by_tree(
            self.points.X[self.rows[0]]
        )
        return [float(depths.std(ddof=1) / np.sqrt(trees)) for trees in (10, 100)]

    @action
    def add_trees(self, count: int) -> None:
        self.trees = min(self.trees + count, MAX_TREES)

    @action
    def advance(self, by: int) -> None:
        self.trees = self.next_stop([1, 2, 3, 5, 10, 30, 100, MAX_TREES], self.trees, by)

    @action
    def place(self, _: None, x: float, y: float) -> None:
        self.probe = encode(self.points.frame.nearest(x, y))

    @action
    def replay(self, mark: int | None, *_: float) -> Cuts | None:
        """Open one tree in the cuts lesson. The odd point's marks come first."""
        if mark is None:
            return None
        tree, kind = divmod(mark, 2)
        shared = {name: getattr(self, name) for name in POINT_SET}
        return Cuts(**shared, point=self.rows[kind] + 1, tree=tree + 1)

    @action
    def try_luck(self) -> None:
        self.trees = 1
        self.next_seed()

    @action
    def try_gap(self) -> None:
        self.set_up(data="faithful", edited="", trees=100, probe="3.1_67")

    @action
    def try_ring(self) -> None:
        self.set_up(data="ring", edited="", trees=300, probe="0.5_0.5")

    @param.depends("data", watch=True)
    def _drop_probe(self) -> None:
        self.probe = ""

    def _parse(self, name: str, text: str) -> object:
        if name == "probe" and text:
            return encode(decode(text, self.points.frame, 1, 1))
        return super()._parse(name, text)

"""A forest that gains trees, and what they say about an odd, an ordinary and a new point."""

from typing import ClassVar, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import param

from iforest import IsolationForest, score_from_path_length
from iforest.utils.arrays import Floats, Ints, read_only
from iforest_lab.compute.points import DATA, SHAPES, decode, encode
from iforest_lab.compute.score_maps import score_map
from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.lessons.shared.plane import MAX_TREES, POINT_SET, PlaneLesson, full_forest
from iforest_lab.room.class_forest import ClassForest
from iforest_lab.ui.lesson import Animation, action, choice, derived_from

KINDS = "odd", "ordinary", "new"
_maps: WeakKeyDictionary[IsolationForest, Floats] = WeakKeyDictionary()  # shared, as forests are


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


def wrong_order(odd: Floats, ordinary: Floats) -> Ints:
    """The trees in which the ordinary point takes fewer cuts than the odd one, from 1."""
    return np.flatnonzero(ordinary < odd) + 1


class Forest(PlaneLesson):
    """Its trees are those of the cuts lesson, so any of them can be replayed there."""

    key = "forest"
    SIZES = 10, 100, MAX_TREES
    # It asks about the points of the cuts lesson. Old Faithful's trees hardly ever err.
    BEFORE: ClassVar = {"data": "blob"}
    WHILE_ASKING: ClassVar = {"place"}

    data = choice(DATA, default="faithful")
    trees = param.Integer(default=1, bounds=(1, MAX_TREES))
    probe = param.String(default="", doc="A new point, which no tree was grown on.")

    @derived_from(*POINT_SET, "trees")
    def forest(self) -> IsolationForest:
        return full_forest(self.points, self.trees, self.seed)

    @derived_from("forest")
    def scores(self) -> Floats:
        """Of the points that the trees were grown on."""
        return self.forest.anomaly_score(self.points.X)

    @derived_from("forest")
    def map(self) -> Floats:
        if self.forest not in _maps:
            _maps[self.forest] = read_only(score_map(self.forest, self.points.frame))
        return _maps[self.forest]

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
        return dict(zip(KINDS, map(Followed, places, depths, scores, strict=True), strict=False))

    @derived_from(*POINT_SET)
    def all_trees(self) -> IsolationForest:
        return full_forest(self.points, MAX_TREES, self.seed)

    @derived_from("all_trees")
    def wrong_trees(self) -> Ints:
        """Of all the trees there can be, those that cut off the ordinary point first, from 1."""
        return wrong_order(*self.all_trees.path_length_by_tree(self.points.X[list(self.rows)]))

    @property
    def class_forest_key(self) -> str:
        return repr([getattr(self, name) for name in POINT_SET])

    def class_forest(self) -> ClassForest:
        return ClassForest(self.points, self.rows, self.all_trees)

    @property
    def animation(self) -> Animation | None:
        return Animation("trees", (1, 2, 3, 5, 10, 20, 30, 50, 100))

    @action
    def add_tree(self) -> None:
        self.trees = min(self.trees + 1, MAX_TREES)

    @action
    def advance(self, by: int) -> None:
        self.trees = self.next_stop([1, 2, 3, 5, 10, 30, 100, MAX_TREES], self.trees, by)

    @action
    def place(self, _: None, x: float, y: float) -> None:
        self.probe = encode(self.points.frame.nearest(x, y))

    @action
    def replay(self, mark: int | None, *_: float) -> Cuts | None:
        """Open one tree in the cuts lesson. Each tree has a mark for each kind of point."""
        if mark is None:
            return None
        tree, kind = divmod(mark, len(KINDS))
        shared = {name: getattr(self, name) for name in POINT_SET}
        which = {"probe": self.probe} if KINDS[kind] == "new" else {"point": self.rows[kind] + 1}
        return Cuts(**shared, **which, tree=tree + 1)

    @action
    def try_wrong(self) -> None:
        """Grow the forest until its latest tree is one that errs."""
        if not len(self.wrong_trees):
            self.set_up(data="blob", edited="", seed=0)
        self.set_up(probe="", trees=int(self.wrong_trees[0]))

    @action
    def try_luck(self) -> None:
        """The seed draws made-up points too, so they are held while it changes."""
        if self.data in SHAPES and not self.edited:
            self.edited = self.staged = encode(self.points.X)
        self.trees = 1
        self.next_seed()

    @action
    def try_gap(self) -> None:
        self.set_up(data="faithful", edited="", trees=100, probe="3.1_67")

    @action
    def try_ring(self) -> None:
        self.set_up(data="ring", edited="", trees=300, probe="0.5_0.5")

    @param.depends("data", "own", watch=True)
    def _drop_probe(self) -> None:
        self.probe = ""

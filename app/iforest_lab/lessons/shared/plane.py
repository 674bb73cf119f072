"""The settings that the lessons on a small set of points have in common."""

from itertools import batched
from weakref import WeakValueDictionary

import param

from iforest import IsolationForest
from iforest.utils.arrays import Floats, Ints
from iforest_lab.compute import own_points
from iforest_lab.compute.points import (
    MAX_POINTS,
    MIN_POINTS,
    SHAPES,
    Points,
    decode,
    encode,
    frame_of,
    named,
)
from iforest_lab.lessons.shared.own_points import OWN, OwnPointsLesson
from iforest_lab.messages import RefusalError
from iforest_lab.ui.lesson import action, derived_from

POINT_SET = *OWN, "data", "seed", "edited"
MAX_TREES = 500
# A class often asks for the same forest at once. It is shared for as long as anyone has it.
_in_use: WeakValueDictionary[tuple[Points, int, int], IsolationForest] = WeakValueDictionary()


def full_forest(points: Points, n_trees: int, seed: int) -> IsolationForest:
    """Trees grown in full on every point, so that a path length is a plain count of cuts."""
    if (forest := _in_use.get((points, n_trees, seed))) is None:
        forest = IsolationForest(n_trees, None, max_depth=None, random_state=seed).fit(points.X)
        _in_use[points, n_trees, seed] = forest
    return forest


class PlaneLesson(OwnPointsLesson):
    """One seed draws both the made-up points and the trees."""

    edited = param.String(default="", doc="The named set's points, once they have been changed.")

    staged = ""  # edits that the lesson made itself

    @derived_from(*POINT_SET)
    def points(self) -> Points:
        """The points in play."""
        if self.data == "own":
            return self.own_points
        if not self.edited:
            return named(self.data, self.seed)
        return Points(self._decode(self.edited), frame_of(self.data))

    @property
    def handiwork(self) -> str:
        return super().handiwork or ("" if self.edited == self.staged else str(self.edited))

    def change_points(self, X: Floats) -> None:
        if not MIN_POINTS <= len(X) <= MAX_POINTS:
            raise RefusalError("notice.point_count", low=MIN_POINTS, high=MAX_POINTS)
        if self.data == "own":
            self.own = own_points.encode(Points(X, self.points.frame))
        else:
            self.set("edited", encode(X))

    @param.depends("data", watch=True)
    def _data_changed(self) -> None:
        with param.discard_events(self):
            self.edited = ""
        self.start_over()

    @param.depends("seed", "edited", "own", watch=True, on_init=True)
    def _points_changed(self) -> None:
        self.start_over()

    @property
    def points_code(self) -> str:
        """Python that makes the same points as X, for a snippet."""
        if not self.edited and self.data in SHAPES:
            made = f"{self.data}(n={len(self.points)}, seed={self.seed})"
            return f"X = iforest.datasets.{made}.X.round(3)"
        lines = batched(map(str, self.points.X.tolist()), 6, strict=False)
        return "X = np.array([\n" + "".join(f"    {', '.join(line)},\n" for line in lines) + "])"

    def start_over(self) -> None:
        """Reset whatever belonged to the previous points."""

    def _decode(self, text: str) -> Floats:
        return decode(text, frame_of(self.data), MIN_POINTS, MAX_POINTS)

    def _parse(self, name: str, text: str) -> object:
        if name == "edited" and text:
            if self.data == "own":
                raise ValueError("own points are changed in place")
            return encode(self._decode(text))
        if name == "probe" and text:
            return encode(decode(text, self.points.frame, 1, 1))
        return super()._parse(name, text)


class PointLesson(PlaneLesson):
    """A lesson that follows one picked point. Learners count points from 1."""

    point = param.Integer(default=1, bounds=(1, MAX_POINTS))

    @property
    def row(self) -> int:
        """The picked point's row, counted from 0."""
        return int(self.point) - 1

    @property
    def x(self) -> Floats:
        """The picked point."""
        x: Floats = self.points.X[self.row]
        return x

    def pick(self, row: int) -> None:
        self.point = row + 1

    def start_over(self) -> None:
        self.param.point.bounds = 1, len(self.points)
        self.point = int(self.points.outliers[0]) + 1

    @action
    def pick_outlier(self) -> None:
        """Each press takes the next of the loneliest points."""
        self._pick_next(self.points.outliers)

    @action
    def pick_middle(self) -> None:
        """Each press takes the next of the most crowded points."""
        self._pick_next(self.points.middle)

    def _pick_next(self, rows: Ints) -> None:
        choices = rows.tolist()
        at = choices.index(self.row) + 1 if self.row in choices else 0
        self.pick(choices[at % len(choices)])

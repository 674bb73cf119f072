"""The settings that the lessons on a small set of points have in common."""

from itertools import batched

import param

from iforest import IsolationForest
from iforest.utils.arrays import Floats, Ints
from iforest_lab.compute.points import (
    DATA,
    MAX_POINTS,
    MIN_POINTS,
    Points,
    decode,
    encode,
    frame_of,
    named,
)
from iforest_lab.ui.lesson import Lesson, action, choice, derived_from

POINT_SET = "data", "seed", "edited"
MAX_TREES = 500


def full_forest(points: Points, n_trees: int, seed: int) -> IsolationForest:
    """Trees grown in full on every point, so that a path length is a plain count of cuts."""
    return IsolationForest(n_trees, None, max_depth=None, random_state=seed).fit(points.X)


class PlaneLesson(Lesson):
    """One seed draws both the made-up points and the trees."""

    data = choice(DATA)
    edited = param.String(default="", doc="The learner's own points, in place of the named set.")

    @derived_from(*POINT_SET)
    def points(self) -> Points:
        """The points in play."""
        if not self.edited:
            return named(self.data, self.seed)
        return Points(self._decode(self.edited), frame_of(self.data))

    @param.depends("data", watch=True)
    def _data_changed(self) -> None:
        with param.discard_events(self):
            self.edited = ""
        self.start_over()

    @param.depends("seed", "edited", watch=True, on_init=True)
    def _points_changed(self) -> None:
        self.start_over()

    @property
    def points_code(self) -> str:
        """Python that makes the same points as X, for a snippet."""
        if not self.edited and self.data != "faithful":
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
            return encode(self._decode(text))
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
        choices = (rows + 1).tolist()
        at = choices.index(self.point) + 1 if self.point in choices else 0
        self.point = choices[at % len(choices)]

"""Where the marks of the class forest's pictures go, in the units of their SVG."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.room.class_forest import ClassForest, Progress

type Place = tuple[float, float]
type Box = tuple[float, float, float, float]  # left, top, right, bottom

PLANE = 360, 270
_PLANE_MARGIN = 8
CHART: Box = 34, 12, 486, 262  # the part of a 500 by 300 picture that is within its axes


class Plane(NamedTuple):
    """One phone's tree, as far as it has been cut for the point in hand."""

    with_it: str  # the points that are still in its cell, as a path of dots
    cut_off: str
    followed: list[Place]  # the odd point and the ordinary one
    cell: str
    cuts: list[list[float]]  # the two ends of each


def plane(forest: ClassForest, progress: Progress) -> Plane:
    X, frame = forest.points.X, forest.points.frame
    low, high = np.array(frame.low, float), np.array(frame.high, float)

    def placed(places: Floats) -> Floats:
        share = (places - frame.low) / np.subtract(frame.high, frame.low) * (1, -1) + (0, 1)
        at: Floats = (_PLANE_MARGIN + share * np.subtract(PLANE, 2 * _PLANE_MARGIN)).round(1)
        return at

    inside, cuts = np.ones(len(X), bool), []
    for step in progress.paths[progress.point][: progress.cuts[progress.point]]:
        ends = np.array([low, high])
        ends[:, step.column] = step.threshold
        cuts.append(placed(ends).ravel().tolist())
        (high if step.side == "left" else low)[step.column] = step.threshold
        inside &= (X[:, step.column] < step.threshold) == (step.side == "left")
    left, bottom, right, top = placed(np.array([low, high])).ravel()
    places = placed(X)
    return Plane(
        _dots(places[inside]),
        _dots(places[~inside]),
        [(x, y) for x, y in places[list(forest.rows)].tolist()],
        f"M{left} {top}H{right}V{bottom}H{left}z",
        cuts,
    )


def _dots(places: Floats) -> str:
    return "".join(f"M{x} {y}h0" for x, y in places.tolist())


class Chart(NamedTuple):
    """Each list of marks is for one of the two points."""

    x_ticks: dict[int, float]
    y_ticks: dict[int, float]
    marks: list[list[Place]]
    lines: list[str]  # paths
    references: list[float]  # the height of the whole forest's mean


def depth_chart(forest: ClassForest) -> Chart:
    """How many trees took each number of cuts: a pair of stems, each with its point's mark."""
    counts = [Counter(np.rint(depths).tolist()) for depths in forest.gathered]
    most_cuts = _most_cuts(forest) + 1
    most_trees = max(4, *(max(count.values(), default=0) for count in counts))
    marks = [
        [(_across((h + side) / most_cuts), _up(n / most_trees)) for h, n in count.items()]
        for side, count in zip((-0.17, 0.17), counts, strict=True)
    ]
    stems = ["".join(f"M{x} {CHART[3]}V{y}" for x, y in places) for places in marks]
    x_ticks = {h: _across(h / most_cuts) for h in _ticks(most_cuts - 1, 12)}
    return Chart(x_ticks, {n: _up(n / most_trees) for n in _ticks(most_trees, 5)}, marks, stems, [])


def mean_chart(forest: ClassForest) -> Chart:
    """Each tree's depths in the order of arrival, and the means so far."""
    most_cuts, most_trees = _most_cuts(forest), max(len(forest.dealt), 4)

    def places(depths: Floats) -> list[Place]:
        return [(_across(i / most_trees), _up(h / most_cuts)) for i, h in enumerate(depths, 1)]

    means = forest.gathered.cumsum(axis=1) / np.arange(1, len(forest.finished) + 1)
    return Chart(
        {n: _across(n / most_trees) for n in _ticks(most_trees, 8)},
        {h: _up(h / most_cuts) for h in _ticks(most_cuts, 6)},
        [places(depths) for depths in forest.gathered],
        [
            "".join(f"{'L' if i else 'M'}{x} {y}" for i, (x, y) in enumerate(places(m)))
            for m in means
        ],
        [_up(mean / most_cuts) for mean in forest.depths.mean(axis=1)],
    )


def _most_cuts(forest: ClassForest) -> int:
    """Of all the trees that were dealt, so that the axis stays put while they come in."""
    deepest = forest.depths[:, : len(forest.dealt)].max(initial=4)
    return math.ceil(max(deepest, forest.depths.mean(axis=1).max()))


def _ticks(most: int, at_most: int) -> range:
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100) if most <= step * at_most)
    return range(0, most + 1, step)


def _across(share: float) -> float:
    return round(float(CHART[0] + share * (CHART[2] - CHART[0])), 1)


def _up(share: float) -> float:
    return round(float(CHART[3] + share * (CHART[1] - CHART[3])), 1)

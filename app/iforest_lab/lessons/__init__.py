"""The lessons, in order. Each has a state, a view, a template and a section of the catalogue."""

from collections.abc import Callable
from typing import Any, NamedTuple

from iforest_lab.lessons.algorithm.state import Algorithm
from iforest_lab.lessons.algorithm.view import AlgorithmView
from iforest_lab.lessons.base import Lesson, View
from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.lessons.cuts.view import CutsView
from iforest_lab.lessons.forest.state import Forest
from iforest_lab.lessons.forest.view import ForestView
from iforest_lab.lessons.score.state import Score
from iforest_lab.lessons.score.view import ScoreView
from iforest_lab.lessons.subsample.state import Subsample
from iforest_lab.lessons.subsample.view import SubsampleView


class Entry(NamedTuple):
    """How to build one lesson."""

    state: type[Lesson]
    view: Callable[[], View[Any]]


LESSONS = {
    entry.state.key: entry
    for entry in [
        Entry(Cuts, CutsView),
        Entry(Forest, ForestView),
        Entry(Algorithm, AlgorithmView),
        Entry(Score, ScoreView),
        Entry(Subsample, SubsampleView),
    ]
}

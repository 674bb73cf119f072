"""The three methods' ROC curves."""

from iforest_lab.lessons.benchmark.state import Benchmark
from iforest_lab.messages import label
from iforest_lab.plots import theme
from iforest_lab.plots.curves import Curve, Curves, Style, plain_ticks


class BenchmarkView:
    def __init__(self) -> None:
        self._roc = Curves(
            Style(theme.CUT, None),
            Style(theme.ORDINARY, None, [9, 4]),
            Style(theme.ODD, None, [2, 3]),
        )
        self.plots = {"roc": self._roc.plot}

    def draw(self, lesson: Benchmark) -> None:
        names = label("benchmark.false_axis"), label("benchmark.caught_axis")
        self._roc.axes(names, plain_ticks([0, 0.25, 0.5, 0.75, 1]), [0, 1], margin=0.01)
        curves = (Curve(*result.roc) for result in lesson.results(lesson.data).values())
        self._roc.show(*curves, guides=[(0, 0, 1, 1)])

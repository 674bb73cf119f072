"""The first tree's cuts, the forest's score map, and the scores in strips."""

import numpy as np

from iforest.utils.arrays import Bools
from iforest_lab.lessons.build import calls
from iforest_lab.lessons.build.questions import LINES
from iforest_lab.lessons.build.readings import FRAME, ROWS, readings
from iforest_lab.lessons.build.runs import Cell
from iforest_lab.lessons.build.state import Build
from iforest_lab.lessons.build.strips import strips
from iforest_lab.messages import label, number
from iforest_lab.plots import theme
from iforest_lab.plots.marks import Marks, add_axis, blank_plot, span, text_marks
from iforest_lab.plots.plane import Dots, Plane, ScoreMap, picked_point

_ENDS = "x0", "y0", "x1", "y1"
_JITTER = (np.arange(ROWS) * 0.618034 % 1 - 0.7) * 0.5  # even, and the same in each strip


class BuildView:
    def __init__(self) -> None:
        tree, forest = _plane(), _plane()
        ends = " ".join(_ENDS)
        self._cuts = Marks(tree.plot, "Segment", ends, line_color=theme.CUT, line_width=1.3)
        self._wasted = Marks(
            tree.plot, "Segment", ends, line_color=theme.ODD, line_width=2, line_dash=[5, 3]
        )
        self._unseen = Dots(tree, size=4, fill_color=theme.FAINT, fill_alpha=0.6, line_color=None)
        self._seen = Dots(tree, size=5, fill_color=theme.INK, line_color=None)

        self._map = ScoreMap(forest)
        self._rows = Dots(forest, "marker size fill_color", line_width=0.5)
        self._flagged = Dots(forest, "size", fill_color=None, line_color=theme.INK)
        self._star = picked_point(forest)

        plot = blank_plot(min_border_left=12, min_border_right=12, min_border_top=0)
        self._axis = add_axis(plot, "below", ticks=5)
        self._dots = Marks(
            plot,
            "Scatter",
            "x y marker size fill_color",
            line_color=theme.CARD,
            line_width=0.5,
        )
        self._lines = Marks(plot, "Segment", ends, line_color=theme.INK, line_width=1.5)
        self._labels = text_marks(plot, text_align="left", x_offset=4)
        self._unknown = text_marks(plot, size=26, text_color=theme.FAINT)
        self._starred = Marks(
            plot,
            "Scatter",
            "x y",
            marker="star",
            size=22,
            fill_color=theme.ODD,
            line_color=theme.CARD,
        )
        self.plots = {"tree": tree.plot, "forest": forest.plot, "strips": plot}

    def draw(self, lesson: Build) -> None:
        (X, planted), run = readings(lesson.seed), lesson.run
        cuts = run.first_cuts if run else []
        _show_cuts(self._cuts, [cut for cut in cuts if not cut.is_wasted])
        _show_cuts(self._wasted, [cut for cut in cuts if cut.is_wasted])
        self._unseen.at(X)
        self._seen.at(run.seen if run else X[:0])

        if lesson.step in LINES:
            self._map.show(run.map if run else None, FRAME)
        else:
            self._map.show(calls.model_map(lesson.seed), FRAME)
        self._rows.at(X, **_looks(planted))
        flagged = strips(lesson)[0].flagged
        ringed = np.zeros(ROWS, bool) if flagged is None else flagged
        self._flagged.at(X[ringed], size=np.where(planted, 18, 9)[ringed])
        self._star.at(X[:0] if lesson.starred is None else X[lesson.starred])
        self._draw_strips(lesson, planted)

    def _draw_strips(self, lesson: Build, planted: Bools) -> None:
        every = strips(lesson)  # Strip i lies around y = -i.
        shown = [(-i, s.values) for i, s in enumerate(every) if s.values is not None]
        x = np.concatenate([values for _, values in shown])
        y = np.concatenate([middle + _JITTER for middle, _ in shown])
        self._dots.show(x=x, y=y, **_looks(np.tile(planted, len(shown))))

        lines = [(s.line, -i) for i, s in enumerate(every) if s.line is not None]
        at, middle = np.reshape(lines, (-1, 2)).T
        self._lines.show(x0=at, x1=at, y0=middle - 0.42, y1=middle + 0.46)
        self._labels.show(x=at, y=middle + 0.36, text=[number(line) for line in at])
        row = [] if lesson.starred is None else [lesson.starred]
        self._starred.show(x=x[row], y=y[row])

        is_negated = x.min() < 0
        if lesson.step == "sign":
            low, high = -1.0, 1.0
        elif is_negated:
            low, high = -0.85, -0.3
        else:
            low, high = min(0.25, x.min() - 0.03), max(0.85, x.max() + 0.03)
        span(self.plots["strips"], (low, high), (0.5 - len(every), 0.55))
        self._axis.axis_label = label("build.value_axis" if is_negated else "plot.score")
        self._unknown.show(x=(low + high) / 2, y=0, text="?" * (every[0].values is None))


def _plane() -> Plane:
    """With fewer ticks than usual, as it is small."""
    plane = Plane(axes=False)
    plane.plot = blank_plot(outlined=True)
    plane.frame(FRAME)
    add_axis(plane.plot, "below", label("build.temperature"), ticks=4)
    add_axis(plane.plot, "left", label("build.speed"), ticks=[1000, 1500, 2000])
    return plane


def _looks(planted: Bools) -> dict[str, object]:
    return {
        "marker": np.where(planted, "diamond", "circle"),
        "size": np.where(planted, 13, 5),
        "fill_color": np.where(planted, theme.ODD, theme.POINT),
    }


def _show_cuts(marks: Marks, cuts: list[Cell]) -> None:
    """Each runs across its own cell, or beside it if the threshold misses the cell."""
    ends = np.reshape([[cut.low, cut.high] for cut in cuts], (-1, 2, 2))
    for corners, cut in zip(ends, cuts, strict=True):
        corners[:, cut.node.column] = cut.node.threshold
    marks.show(**dict(zip(_ENDS, ends.reshape(-1, 4).T, strict=True)))

"""AUC against the noise, where the cuts fell, and each column's kurtosis."""

from typing import Any

import numpy as np

from iforest.engine.record import Nodes
from iforest_lab.lessons.noise.state import Noise
from iforest_lab.lessons.noise.trials import DRAWN_LEVELS, DRAWN_TREES
from iforest_lab.messages import label
from iforest_lab.plots import theme
from iforest_lab.plots.curves import PAIR, Curve, Curves, log_ticks
from iforest_lab.plots.marks import Marks, add_axis, blank_plot, span, text_marks
from iforest_lab.plots.models import Model

_ACROSS = DRAWN_TREES // 2
_REAL_WIDTH = 0.3  # The real columns keep this share of the plot, however many others there are.


class NoiseView:
    def __init__(self) -> None:
        self._curves = Curves(*PAIR)

        trees = blank_plot(min_border=2)
        span(trees, (0, _ACROSS), (-2 * DRAWN_LEVELS - 0.3, 0.6))
        self._edges = Marks(trees, "Segment", "x0 y0 x1 y1", line_color=theme.FAINT)
        self._cuts = _real_and_noise(trees, "x y", size=9)

        columns = blank_plot(y_scale=Model("LogScale"))
        span(columns, (0, 1), (0.9, 1100))
        add_axis(columns, "left", label("noise.kurtosis_axis"), ticks=[1, 3, 10, 30, 100])
        self._columns = _real_and_noise(columns, "x y size")
        self._kept = Marks(
            columns,
            "Scatter",
            "x y",
            size=14,
            fill_color=None,
            line_color=theme.INK,
            line_width=1.5,
        )
        self._zones = text_marks(columns, text_color=theme.MUTED)
        self.plots = {"curve": self._curves.plot, "trees": trees, "columns": columns}

    def draw(self, lesson: Noise) -> None:
        curves = [
            Curve(np.log2(np.add(list(trials), 1)), [trial.auc for trial in trials.values()])
            for trials in map(lesson.curve, lesson.rules)
        ]
        ticks = log_ticks([0, 2, 8, 32, 128, lesson.COUNTS[-1]], shift=1)
        in_view = np.hstack([0.5, 1, *(curve.y for curve in curves)])
        self._curves.axes((label("noise.count"), label("practice.auc_axis")), ticks, in_view, 0.035)
        chance = (-1, 0.5, max(ticks) + 1, 0.5)
        self._curves.show(*curves, at=float(np.log2(lesson.noise + 1)), guides=[chance])

        real = lesson.entry.columns
        if (trial := lesson.shown) is None:
            for marks in self._edges, *self._cuts, self._kept, *self._columns, self._zones:
                marks.show()
            return
        self._draw_trees(trial.tops, real)
        x = np.r_[_evenly(real, 0, _REAL_WIDTH), _evenly(lesson.noise, _REAL_WIDTH + 0.04, 1)]
        y, varies = trial.kurtosis, trial.kurtosis > 0
        is_real = np.arange(len(x)) < real
        for marks, rows in zip(self._columns, (is_real & varies, ~is_real & varies), strict=True):
            marks.show(x=x[rows], y=y[rows], size=8 if rows.sum() <= 64 else 5)
        kept = trial.allowed & varies & (lesson.columns == "kurtosis")
        self._kept.show(x=x[kept], y=y[kept])
        self._zones.show(
            x=[_REAL_WIDTH / 2, (1 + _REAL_WIDTH) / 2],
            y=700,
            text=[
                label("noise.zone.real", count=real),
                label("noise.zone.noise", count=lesson.noise),
            ],
        )

    def _draw_trees(self, tops: Nodes, real: int) -> None:
        x = tops.tree % _ACROSS + 0.5
        y = -tops.depth - tops.tree // _ACROSS * (DRAWN_LEVELS + 0.6)
        for depth in range(1, DRAWN_LEVELS):
            node = np.flatnonzero(tops.depth == depth)
            parent = tops.parent[node]
            x[node] = x[parent] + np.where(node == tops.left[parent], -0.45, 0.45) / 2**depth
        child = np.flatnonzero(tops.is_cut & (tops.depth > 0))
        parent = tops.parent[child]
        self._edges.show(x0=x[parent], y0=y[parent], x1=x[child], y1=y[child])
        wasted = tops.column >= real
        for marks, rows in zip(self._cuts, (tops.is_cut & ~wasted, wasted), strict=True):
            marks.show(x=x[rows], y=y[rows])


def _real_and_noise(plot: Model, columns: str, **style: Any) -> tuple[Marks, Marks]:
    noise, real = (
        Marks(plot, "Scatter", columns, fill_color=fill, line_color=line, **style)
        for fill, line in [(theme.CARD, theme.ODD), (theme.CAUGHT, theme.CAUGHT)]
    )
    return real, noise


def _evenly(count: int, start: float, stop: float) -> list[float]:
    return [start + (stop - start) * (i + 1) / (count + 1) for i in range(count)]

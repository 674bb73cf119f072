"""Quality on the left. On the right its price in time, or for the height limit the plane."""

import numpy as np

from iforest_lab.lessons.settings.state import Settings
from iforest_lab.lessons.settings.text import milliseconds
from iforest_lab.lessons.settings.trials import FRAME, HEIGHTS, KINDS
from iforest_lab.messages import label, number
from iforest_lab.plots import theme
from iforest_lab.plots.curves import PAIR, Curve, Curves, log_ticks, plain_ticks
from iforest_lab.plots.plane import Dots, ScoreMap


class SettingsView:
    def __init__(self) -> None:
        self._quality = Curves(*(style._replace(banded=True) for style in PAIR))
        side = self._side = Curves(*PAIR)
        self._map = ScoreMap(side)
        self._dots = [
            Dots(
                side, marker="square", size=3, fill_color=theme.INK, fill_alpha=0.4, line_color=None
            ),
            Dots(side, marker="diamond", size=12, fill_color=theme.INK),
            Dots(side, size=11, fill_color=theme.CAUGHT, line_width=0.5),
            Dots(side, marker="x", size=10, line_color=theme.ODD, line_width=2.5),
        ]
        self.plots = {"quality": self._quality.plot, "side": side.plot}

    def draw(self, lesson: Settings) -> None:
        found = lesson.at_each_height.result if lesson.dial == "height" else None
        self._map.show(lesson.map if found else None, FRAME)
        if found:
            odd, flagged = found.is_anomaly, found.flagged[lesson.height]
            groups = ~odd & ~flagged, ~odd & flagged, odd & flagged, odd & ~flagged
            for dots, rows in zip(self._dots, groups, strict=True):
                dots.at(found.X[rows])
        else:
            for dots in self._dots:
                dots.show()
        if lesson.dial == "height":
            self._draw_heights(lesson)
        else:
            self._draw_sweep(lesson)

    def _draw_heights(self, lesson: Settings) -> None:
        found, curves = lesson.at_each_height.result, []
        if found:
            for kind in KINDS:
                caught = [100 * found.caught(h, kind) / found.count(kind) for h in HEIGHTS]
                curves.append(Curve(HEIGHTS, caught))
        names = label("settings.axis.height"), label("settings.axis.caught")
        self._quality.axes(names, plain_ticks([1, *HEIGHTS[1::2]]), [0, 100])
        self._quality.show(
            *curves, at=lesson.height, spell=lambda y: label("practice.percent", share=number(y, 0))
        )
        self._side.show()
        self._side.axes(("", ""), plain_ticks(range(-6, 7, 2)), FRAME.low)
        self._side.frame(FRAME)

    def _draw_sweep(self, lesson: Settings) -> None:
        quality, times = [], []
        for train in reversed(lesson.trainings):
            curve = lesson.curve(train)
            x = np.log2(list(curve))
            mean, low, high, ms = np.reshape(list(curve.values()), (-1, 4)).T
            quality.append(Curve(x, mean, (low, high)))
            times.append(Curve(x[~np.isnan(ms)], ms[~np.isnan(ms)]))
        name, at = label(f"settings.axis.{lesson.dial}"), float(np.log2(lesson.value))
        stops = lesson.STOPS[lesson.dial]
        ticks = log_ticks(stops if lesson.dial == "trees" else stops[::2])
        areas = np.hstack([edge for curve in quality for edge in curve.band or ()])
        # A range of at least 0.1 keeps differences that do not matter from looking large.
        in_view = [min(areas.min(), areas.max() - 0.1), areas.max()] if len(areas) else [0.5, 1]
        if lesson.is_asking:  # The axis leaves room for every guess.
            in_view[1] = 1
        self._quality.axes((name, label("practice.auc_axis")), ticks, in_view)
        self._quality.show(*quality, at=at, spell=lambda y: number(y, 3))
        self._side.axes(
            (name, label("practice.ms_axis")), ticks, np.hstack([0, *(c.y for c in times)])
        )
        self._side.show(*times, at=at, spell=milliseconds)

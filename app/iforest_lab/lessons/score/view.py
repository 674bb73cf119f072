"""The score curve with its marker, the real points on it, and where c(n) comes from."""

import numpy as np
from numpy.typing import ArrayLike

from iforest import c, score_from_path_length
from iforest.utils.arrays import Floats
from iforest_lab.lessons.score.state import MAX_N, Score
from iforest_lab.messages import label, number, trimmed
from iforest_lab.plots import theme
from iforest_lab.plots.marks import (
    TAG,
    Marks,
    add_axis,
    add_grid,
    blank_plot,
    name_ticks,
    span,
    text_marks,
)
from iforest_lab.plots.models import Model
from iforest_lab.plots.plane import Dots, Plane, dot_size
from iforest_lab.plots.pointer import listen
from iforest_lab.plots.tree import TreePlot


class Curve:
    """s against E[h]. Its margins are fixed, so that the slider's thumb lies under the marker."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot(min_border_left=60, min_border_right=12, min_border_top=12)
        self._axis = add_axis(plot, "below", label("score.depth_axis"), ticks=[])
        axis = add_axis(plot, "left", label("plot.score"), ticks=[0, 0.25, 0.5, 0.75, 1])
        add_grid(plot, axis)
        span(plot, (-0.02, 1.02), (-0.035, 1.07))
        self._tail = Marks(plot, "VStrip", "x0", x1=2, fill_color=theme.FADE, line_color=None)
        self._line = Marks(plot, "Line", "x y", line_color=theme.INK, line_width=2.5)
        self.real = Marks(plot, "Scatter", "x y id fill_color", size=11, line_color=theme.POINT)
        self._landmarks = Marks(
            plot,
            "Scatter",
            "x y",
            marker="diamond",
            size=17,
            fill_color=theme.INK,
            line_color=theme.CARD,
        )
        self._names = text_marks(plot, "x y text anchor x_offset y_offset", size=13)
        self._guides = Marks(
            plot,
            "Line",
            "x y",
            overlay=True,
            line_color=theme.CUT,
            line_dash=[5, 4],
            line_width=1.5,
        )
        self._marker = Marks(
            plot,
            "Scatter",
            "x y fill_color",
            overlay=True,
            size=23,
            line_color=theme.CUT,
            line_width=4,
        )
        self._value = text_marks(
            plot,
            "x y text x_offset y_offset",
            14,
            overlay=True,
            background_fill_color=theme.CUT,
            **TAG,
        )
        self._drawn: Floats | None = None

    def show(self, lesson: Score) -> None:
        if self._drawn is not lesson.real_depths:
            self._drawn = lesson.real_depths
            self._show_curve(lesson)
        x, s = float(self._place(lesson, lesson.depth)), lesson.score
        self._guides.show(x=[-0.02, x, x], y=[s, s, -0.035])
        self._marker.show(x=x, y=s, fill_color=theme.score_colour(s))
        # The value goes under the curve, clear of the landmarks' labels, while there is room.
        under = x > 0.12 and s > 0.12
        beside = 60, 8 if s > 0.7 else -32  # above the label of c(n)
        dx, dy = (-52, 24) if under else beside if x <= 0.12 else (-30 * (x > 0.9), -52)
        self._value.show(x=x, y=s, text=f"s = {number(s)}", x_offset=dx, y_offset=dy)

    def _show_curve(self, lesson: Score) -> None:
        n, reach = lesson.n, lesson.reach
        depths = np.r_[np.linspace(0, reach, 120), np.geomspace(reach, n - 1, 40)]
        self._line.show(x=self._place(lesson, depths), y=score_from_path_length(depths, n))
        self._tail.show(x0=[lesson.to_scale] * (lesson.to_scale < 1))
        self.real.show(
            x=self._place(lesson, lesson.real_depths),
            y=lesson.real_scores,
            id=np.arange(len(lesson.points)),
            fill_color=theme.score_colours(lesson.real_scores),
        )

        step = next(step for step in (1, 2, 5, 10) if reach / step <= 9)
        ticks = sorted({*range(0, reach + 1 - step // 2, step), n - 1})
        places = self._place(lesson, ticks).tolist()
        name_ticks(self._axis, dict(zip(places, map(str, ticks), strict=True)))

        marks = list(lesson.landmarks.values())
        x, s = self._place(lesson, marks), score_from_path_length(marks, n)
        self._landmarks.show(x=x, y=s)
        texts = [
            label(f"score.mark.{name}", depth=trimmed(depth), score=number(score))
            for (name, depth), score in zip(lesson.landmarks.items(), s, strict=True)
        ]
        # With two or three rows, c(n) is at or near n - 1. Its label then goes under the curve.
        is_near = x[1] >= 0.7
        self._names.show(
            x=x,
            y=s,
            text=texts,
            anchor=["center_left", "center_right" if is_near else "center_left", "center_right"],
            x_offset=[14, -14 if is_near else 14, 4],
            y_offset=[-13, 54 if is_near else -13, -84 if is_near else -38],
        )

    @staticmethod
    def _place(lesson: Score, depth: ArrayLike) -> Floats:
        """From 0 at the left of the frame to 1 at its right."""
        return np.asarray(
            np.interp(np.asarray(depth), [0, lesson.reach, lesson.n - 1], [0, lesson.to_scale, 1])
        )


class TypicalPathLength:
    """c(n) three ways: simulated, exact and estimated."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot(x_scale=Model("LogScale"), min_border_right=20)
        add_axis(plot, "below", label("score.n_axis"), ticks=[2**k for k in range(1, 11)])
        add_axis(plot, "left", label("score.search_axis"))
        span(plot, (1.8, MAX_N * 1.1), (0, 14))
        self._n = Marks(plot, "VSpan", "x", line_color=theme.CUT, line_width=2)
        n = np.unique(np.geomspace(2, MAX_N, 80).round().astype(int))
        Marks(plot, "Line", "x y", line_color=theme.INK, line_width=2).show(x=n, y=c(n))
        estimate = Marks(plot, "Line", "x y", line_color=theme.ODD, line_width=2, line_dash=[6, 4])
        estimate.show(x=n, y=c(n, exact=False))
        self._simulated = Marks(
            plot, "Scatter", "x y", size=9, fill_color=theme.ORDINARY, line_color=theme.CARD
        )

    def show(self, lesson: Score) -> None:
        sizes = np.array(lesson.SIZES)
        self._simulated.show(x=sizes, y=lesson.simulated[sizes - 2])
        self._n.show(x=lesson.n)


class ScoreView:
    def __init__(self) -> None:
        self._curve, self._typical, self._search = Curve(), TypicalPathLength(), TreePlot()
        plane = self._plane = Plane()
        self._dots = Dots(plane, "fill_color size", line_color=theme.POINT)
        self._picked = Dots(
            plane, overlay=True, size=20, fill_color=None, line_color=theme.CUT, line_width=3
        )
        self._drawn: Floats | None = None
        listen(self._curve.plot, self._curve.real, click="click_point")
        listen(plane.plot, self._dots, click="click_point")
        self.plots = {
            "curve": self._curve.plot,
            "plane": plane.plot,
            "search": self._search.plot,
            "typical": self._typical.plot,
        }

    def draw(self, lesson: Score) -> None:
        self._curve.show(lesson)
        self._typical.show(lesson)

        X = lesson.points.X
        if self._drawn is not lesson.real_depths:
            self._drawn = lesson.real_depths
            self._plane.frame(lesson.points.frame)
            self._dots.at(
                X, size=dot_size(len(X)), fill_color=theme.score_colours(lesson.real_scores)
            )
        self._picked.at(X[[] if lesson.row is None else [lesson.row]])

        tree, _, leaf = lesson.example
        keys = {int(node): trimmed(tree.threshold[node]) for node in np.flatnonzero(tree.is_cut)}
        self._search.show(tree, tree.path(leaf), tree.height, labels=keys)

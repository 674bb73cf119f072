"""The score map, beside the histograms and running means of the points that are followed."""

import numpy as np

from iforest_lab.lessons.forest.state import KINDS, Forest, wrong_order
from iforest_lab.messages import label
from iforest_lab.plots import theme
from iforest_lab.plots.depths import DepthHistogram
from iforest_lab.plots.marks import Marks, add_axis, blank_plot, count_axis, span
from iforest_lab.plots.plane import Dots, Plane, ScoreMap, dot_size
from iforest_lab.plots.pointer import listen

# For the odd, the ordinary and the new point.
COLOURS = np.array([theme.ODD, theme.ORDINARY, theme.INK])
MARKERS = np.array(["triangle", "square", "diamond"])


class ForestView:
    def __init__(self) -> None:
        plane = self._plane = Plane()
        self._map = ScoreMap(plane)
        self._dots = Dots(plane, "size", fill_color=theme.INK, fill_alpha=0.55, line_color=None)
        self._followed = Dots(plane, "marker fill_color size", line_width=2)
        self._histogram = DepthHistogram()

        means = self._means = blank_plot()
        add_axis(means, "below", label("forest.tree_axis"), whole=True)
        count_axis(means, label("plot.cuts_short"), ticks=3)
        self._marks = Marks(
            means, "Scatter", "x y id marker fill_color size", fill_alpha=0.45, line_color=None
        )
        self._wrong = Marks(
            means, "VSpan", "x", line_color=theme.CUT, line_width=2, line_dash=[4, 3]
        )
        self._lines = [Marks(means, "Line", "x y", line_color=c, line_width=3) for c in COLOURS]
        self._ends = Marks(
            means, "Scatter", "x y marker fill_color", size=13, line_color=theme.CARD
        )

        listen(plane.plot, None, click="place")
        listen(means, self._marks, click="replay")
        self.plots = {"plane": plane.plot, "histogram": self._histogram.plot, "means": means}

    def draw(self, lesson: Forest) -> None:
        points, followed = lesson.points, list(lesson.followed.values())
        style = {"marker": MARKERS[: len(followed)], "fill_color": COLOURS[: len(followed)]}
        self._plane.frame(points.frame)
        self._map.show(lesson.map, points.frame)
        self._dots.at(points.X, size=dot_size(len(points)) - 2)
        self._followed.at(
            np.array([p.place for p in followed]), size=[20, 16, 24][: len(followed)], **style
        )

        depths = np.array([point.depths for point in followed])
        self._histogram.show(dict(zip(COLOURS, depths[:2], strict=False)))

        tree, kind = np.divmod(np.arange(depths.size), len(followed))
        self._wrong.show(x=wrong_order(*depths[:2]))
        self._marks.show(
            x=tree + 1,
            y=depths[kind, tree],
            id=tree * len(KINDS) + kind,
            marker=MARKERS[kind],
            fill_color=COLOURS[kind],
            size=10 if lesson.trees <= 30 else 6 if lesson.trees <= 150 else 4,
        )
        running = [point.running_mean for point in followed]
        for line, mean in zip(self._lines, [*running, np.empty(0)], strict=False):
            line.show(x=np.arange(len(mean)) + 1, y=mean)
        self._ends.show(x=lesson.trees, y=[mean[-1] for mean in running], **style)
        span(self._means, (0, max(10, lesson.trees) * 1.03), (0, max(12, depths.max() + 1.5)))

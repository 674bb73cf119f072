"""The same point in two planes, and the cost of scoring every point."""

from collections.abc import Callable

import numpy as np

from iforest_lab.compute.points import frame_of
from iforest_lab.lessons.distance.state import Distance
from iforest_lab.lessons.distance.text import kilobytes
from iforest_lab.messages import label, trimmed
from iforest_lab.plots import theme
from iforest_lab.plots.curves import PAIR, Curve, Curves, plain_ticks
from iforest_lab.plots.marks import Marks
from iforest_lab.plots.plane import Boxes, CutLines, Dots, Plane, cells, picked_point

FRAME = frame_of("blob")


class DistanceView:
    def __init__(self) -> None:
        cuts, rays = Plane(axes=False), Plane(axes=False)
        cuts.frame(FRAME)
        rays.frame(FRAME)
        self._cell = Boxes(cuts, fill_color=theme.CUT, fill_alpha=0.12, line_color=None)
        self._unseen = Dots(cuts, "size", marker="square", fill_color=theme.FAINT, line_color=None)
        self._sample = Dots(cuts, size=6, line_width=0.5)
        self._cuts = CutLines(cuts)

        self._all = Dots(rays, "size", marker="square", fill_alpha=0.45, line_color=None)
        ends = "x0 y0 x1 y1"
        self._rays = Marks(rays.plot, "Segment", f"{ends} line_alpha", line_color=theme.ORDINARY)
        self._nearest = Dots(rays, marker="diamond", size=15, fill_color=theme.CAUGHT)
        self._stars = picked_point(cuts), picked_point(rays)

        self._counts, self._memory = Curves(*PAIR), Curves(*PAIR)
        self._drawn: object = None
        self.plots = {
            "cuts": cuts.plot,
            "rays": rays.plot,
            "counts": self._counts.plot,
            "memory": self._memory.plot,
        }

    def draw(self, lesson: Distance) -> None:
        if self._drawn is not lesson.path:
            self._drawn = lesson.path
            self._draw_point(lesson)
        # The labels are exact, so that they give the ratio in the sentence under them.
        self._draw_costs(lesson, self._counts, "comparisons", 1e6, trimmed)
        self._draw_costs(lesson, self._memory, "memory", 1e3, kilobytes)

    def _draw_point(self, lesson: Distance) -> None:
        X, tree, n = lesson.X, lesson.shown, min(lesson.n, lesson.MOST_DRAWN)
        x, size = X[lesson.row], 5 if n <= 512 else 3
        lows, highs = cells(tree, FRAME)
        self._cell.between(lows[lesson.path[-1:]], highs[lesson.path[-1:]])
        self._unseen.at(np.delete(X, tree.sample, axis=0)[-n:], size=size)
        self._sample.at(X[tree.sample])
        self._cuts.show(tree, FRAME, lesson.path[:-1], None)
        others = np.delete(X, lesson.row, axis=0)[-n:]
        alpha = np.clip(24 / n**0.8, 0.012, 0.6)
        self._rays.show(x0=x[0], y0=x[1], x1=others[:, 0], y1=others[:, 1], line_alpha=alpha)
        self._all.at(others, size=size)
        self._nearest.at(X[lesson.neighbours[0]])
        for star in self._stars:
            star.at(x)

    def _draw_costs(
        self, lesson: Distance, plot: Curves, field: str, unit: float, spell: Callable[[float], str]
    ) -> None:
        curves = []
        for method in lesson.METHODS:
            costs = {n: cost for n in lesson.sizes if (cost := lesson.cost_of(method, n))}
            curves.append(Curve(list(costs), [getattr(c, field) / unit for c in costs.values()]))
        plot.axes(
            (label("distance.n_axis"), label(f"distance.axis.{field}")),
            plain_ticks([0, lesson.n // 2, lesson.n]),
            1.25 * np.hstack([0, *(curve.y for curve in curves)]),  # with room for a label
        )
        plot.show(*curves, at=lesson.n, spell=lambda value: spell(round(value * unit)))

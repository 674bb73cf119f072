"""The first scene: the star's company from close up, and its cuts in both forests."""

from typing import Any

import numpy as np

from iforest.utils.arrays import Floats, Ints
from iforest_lab.lessons.subsample.company import DEEPEST, STAR, Company, Replay
from iforest_lab.lessons.subsample.state import Subsample
from iforest_lab.lessons.subsample.trials import FRAME, N
from iforest_lab.plots import theme
from iforest_lab.plots.marks import span
from iforest_lab.plots.plane import Boxes, CutLines, Dots, Plane, cells
from iforest_lab.plots.tree import TreePlot

_REACH = np.array([1.1, 0.78])  # of the close-up, across and up


class OneAnomalyPlots:
    def __init__(self) -> None:
        self._close_up = CloseUp()
        self._sides = {psi: Side() for psi in Subsample.TOGGLE}
        self.plots = {"close_up": self._close_up.plot}
        for psi, side in self._sides.items():
            self.plots |= {f"plane_{psi}": side.plane, f"tree_{psi}": side.tree.plot}

    def draw(self, lesson: Subsample) -> None:
        self._close_up.show(lesson.points, lesson.company, lesson.replays[lesson.psi])
        for psi, side in self._sides.items():
            side.show(lesson.points, lesson.company, lesson.replays[psi])


class Discarded(Boxes):
    """The ground that the cuts so far have parted from the star."""

    def __init__(self, plane: Plane, alpha: float = 1) -> None:
        super().__init__(plane, fill_color=theme.FADE, fill_alpha=alpha, line_color=None)

    def after(self, replay: Replay) -> None:
        tree, path = replay.tree, np.array(replay.path[: replay.cuts + 1])
        siblings = 2 * tree.left[path[:-1]] + 1 - path[1:]
        lows, highs = cells(tree, FRAME)
        self.between(lows[siblings], highs[siblings])


class Sample:
    """The rows that a tree saw, by kind."""

    def __init__(self, plane: Plane, size: float) -> None:
        self._crowd = Dots(plane, "size", marker="square", fill_alpha=0.55, line_color=None)
        edge: dict[str, Any] = {"size": size, "line_width": size / 12}
        self._neighbours = Dots(plane, marker="square", fill_color=theme.ORDINARY, **edge)
        self._fellows = Dots(plane, fill_color=theme.ODD, **edge)
        self._size = size

    def show(self, X: Floats, company: Company, rows: Ints) -> None:
        crowd = rows[~np.isin(rows, np.r_[0, *company.rows])]
        self._crowd.at(X[crowd], size=self._size * (0.5 if len(crowd) > N / 2 else 0.8))
        for dots, kind in zip((self._neighbours, self._fellows), company.rows, strict=True):
            dots.at(X[kind[np.isin(kind, rows)]])


def _add_star(plane: Plane, size: int) -> None:
    """Outlined, so that it can be found among its fellows."""
    star = Dots(plane, marker="star", size=size, fill_color=theme.ODD, line_color=theme.INK)
    star.at(STAR)


class CloseUp:
    """The company in full, with what the tree did not sample left hollow."""

    def __init__(self) -> None:
        plane = Plane(axes=False)
        span(plane.plot, *zip(STAR - _REACH, STAR + _REACH, strict=True))
        self._ground = Discarded(plane)
        self._left_out = Dots(plane, "marker", size=6, fill_color=None, line_color=theme.FAINT)
        self._sample = Sample(plane, size=8)
        self._cuts = CutLines(plane)
        _add_star(plane, 15)
        self.plot = plane.plot

    def show(self, X: Floats, company: Company, replay: Replay) -> None:
        in_view = np.flatnonzero(np.all(abs(X - STAR) <= _REACH, axis=1))[1:]  # without the star
        sampled = np.isin(in_view, replay.tree.sample)
        is_fellow = np.isin(in_view[~sampled], company.rows[1])
        self._left_out.at(X[in_view[~sampled]], marker=np.where(is_fellow, "circle", "square"))
        self._ground.after(replay)
        self._sample.show(X, company, in_view[sampled])
        self._cuts.show(replay.tree, FRAME, replay.path[: replay.cuts], None)


class Side:
    """The plane and the tree of one forest, as the lesson `cuts` draws them."""

    def __init__(self) -> None:
        plane = Plane(axes=False)
        plane.frame(FRAME)
        self._sample = Sample(plane, size=4)
        still = len(plane.plot.renderers)
        self._ground = Discarded(plane, alpha=0.6)
        self._cuts = CutLines(plane)
        _add_star(plane, 13)
        for layer in plane.plot.renderers[still:]:  # so that a cut does not repaint 4,096 points
            layer.level = "overlay"
        self.plane, self.tree = plane.plot, TreePlot()

    def show(self, X: Floats, company: Company, replay: Replay) -> None:
        tree, made = replay.tree, replay.path[: replay.cuts]
        self._ground.after(replay)
        self._sample.show(X, company, tree.sample)
        self._cuts.show(tree, FRAME, made, made[-1] if made else None, star=STAR)
        self.tree.show(tree, replay.path, replay.cuts, height_limit=replay.height_limit)
        # Both trees hang on one scale, so that their depths can be compared by eye.
        self.tree.plot.y_range.update(start=DEEPEST + 0.8, end=-0.7)

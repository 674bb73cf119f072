"""The plane and the tree, as they stand at one line of the pseudocode."""

import numpy as np

from iforest_lab.lessons.algorithm.state import Algorithm
from iforest_lab.plots import theme
from iforest_lab.plots.plane import Boxes, CutLines, Dots, Plane, cells, dot_size, picked_point
from iforest_lab.plots.pointer import listen
from iforest_lab.plots.tree import TreePlot


class AlgorithmView:
    def __init__(self) -> None:
        plane = self._plane = Plane()
        self._faded = Boxes(plane, fill_color=theme.FADE, line_color=None)
        self._cell = Boxes(plane, fill_color=theme.CARD, line_color=theme.INK, line_width=1.5)
        self._dots = Dots(plane, "size fill_color line_color")
        self._cuts = CutLines(plane)
        self._picked = picked_point(plane)
        self._tree = TreePlot()
        listen(plane.plot, self._dots, click="click_plane")
        self.plots = {"plane": plane.plot, "tree": self._tree.plot}

    def draw(self, lesson: Algorithm) -> None:
        now, tree, X, frame = lesson.now, lesson.shown, lesson.points.X, lesson.points.frame
        made = np.flatnonzero(tree.is_cut).tolist() if lesson.scoring else list(now.made)
        lows, highs = cells(tree, frame)
        sampled = np.isin(np.arange(len(X)), tree.sample) & (now.line != "limit")

        self._plane.frame(frame)
        self._faded.between(lows[0], highs[0])
        self._cell.between(lows[now.node], highs[now.node])
        self._dots.at(
            X,
            size=dot_size(len(X)) + np.where(sampled, 0, -3),
            fill_color=np.where(sampled, theme.POINT, theme.CARD),
            line_color=np.where(sampled, theme.CARD, theme.FAINT),
        )
        self._cuts.show(
            tree,
            frame,
            made,
            lesson.cutting,
            drawn=now.line != "column",
            star=lesson.x,
            points=X[sampled],
        )
        self._picked.at(lesson.x if lesson.scoring else np.empty(0))

        grown = np.isin(tree.parent, made) | ((tree.depth == 0) & (now.line != "limit"))
        path = tree.path(now.node) if now.line != "limit" else []
        self._tree.show(
            tree,
            path,
            len(path),
            star=False,
            grown=grown,
            labels={int(node): str(tree.size[node]) for node in np.flatnonzero(grown)},
            height_limit=lesson.forest.height_limit,
        )

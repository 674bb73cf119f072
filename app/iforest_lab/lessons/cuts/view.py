"""The plane, the tree and the verdict, all at the same cut."""

import numpy as np

from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.plots import theme
from iforest_lab.plots.depths import DepthHistogram
from iforest_lab.plots.plane import Boxes, CutLines, Dots, Plane, cells, dot_size, picked_point
from iforest_lab.plots.pointer import listen
from iforest_lab.plots.tree import TreePlot


class CutsView:
    def __init__(self) -> None:
        plane = self._plane = Plane()
        self._faded = Boxes(plane, fill_color=theme.FADE, line_color=None)
        self._hovered = Boxes(
            plane,
            fill_color=theme.ORDINARY,
            fill_alpha=0.14,
            line_color=theme.ORDINARY,
            line_width=2,
        )
        self._dots = Dots(plane, "size fill_alpha")
        self._cell = Boxes(plane, fill_color=None, line_color=theme.INK, line_width=1.5)
        self._cuts = CutLines(plane)
        self._picked = picked_point(plane)
        self._tree, self._verdict = TreePlot(), DepthHistogram()
        self._counted: object = None
        listen(plane.plot, self._dots, click="click_plane", drag="drag")
        listen(self._tree.plot, self._tree.nodes, click="click_node", hover="point_at")
        self.plots = {"plane": plane.plot, "tree": self._tree.plot, "verdict": self._verdict.plot}

    def draw(self, lesson: Cuts) -> None:
        tree, X, frame = lesson.shown, lesson.points.X, lesson.points.frame
        made, kept = lesson.path[: lesson.cut], lesson.path[1 : lesson.cut + 1]
        discarded = [
            2 * tree.left[parent] + 1 - child for parent, child in zip(made, kept, strict=True)
        ]
        hovered = [] if lesson.hovered is None else [lesson.hovered]
        lows, highs = cells(tree, frame)
        in_cell = tree.leaves(X, lesson.cut) == lesson.path[lesson.cut]

        self._plane.frame(frame)
        self._faded.between(lows[discarded], highs[discarded])
        self._hovered.between(lows[hovered], highs[hovered])
        self._cell.between(lows[kept[-1:]], highs[kept[-1:]])
        self._dots.at(X, size=dot_size(len(X)), fill_alpha=0.3 + 0.7 * in_cell)
        self._cuts.show(
            tree, frame, made, made[-1] if made else None, star=lesson.x, points=X[in_cell]
        )
        self._picked.at(lesson.x)
        # The whole tree would show how many cuts are to come, so it grows with them.
        grown = np.isin(tree.parent, made) | (tree.depth == 0) if lesson.hides_answer else None
        star = lesson.done or not lesson.hides_answer
        self._tree.show(
            tree, lesson.path, lesson.cut, star=star, grown=grown, ringed=lesson.hovered
        )
        if self._counted != (counted := (lesson.depths.tobytes(), lesson.tree)):
            self._counted = counted
            self._verdict.show({theme.FAINT: lesson.depths}, this=lesson.depths[lesson.tree - 1])

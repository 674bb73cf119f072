"""The cells of a tree whose cuts may be oblique: polygons in the plane."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from iforest import Tree
from iforest.utils.arrays import Floats
from iforest_lab.compute.points import Frame
from iforest_lab.plots import theme
from iforest_lab.plots.marks import Marks
from iforest_lab.plots.plane import Plane


def normal(tree: Tree, node: int) -> Floats:
    """The weights of x and y in a node's cut."""
    columns, weights = (a[node] for a in tree.tilt) if tree.tilt else ([tree.column[node]], [1.0])
    return np.bincount(columns, weights, minlength=2).astype(float)


def split(corners: Floats, offsets: Floats) -> tuple[Floats, Floats, Floats]:
    """A convex polygon's two parts, and the ends of the cut. `offsets` are negative on the left."""
    left, right, ends = (list[Floats]() for _ in range(3))
    for i, (corner, offset) in enumerate(zip(corners, offsets, strict=True)):
        if (offsets[i - 1] < 0) != (offset < 0):
            crossing = corner + (corners[i - 1] - corner) * offset / (offset - offsets[i - 1])
            for part in left, right, ends:
                part.append(crossing)
        (left if offset < 0 else right).append(corner)
    return np.reshape(left, (-1, 2)), np.reshape(right, (-1, 2)), np.reshape(ends, (-1, 2))


@lru_cache(maxsize=32)
def polygons(tree: Tree, frame: Frame) -> tuple[list[Floats], Floats]:
    """Each node's cell, and the x0, y0, x1, y1 of its cut: NaN if that does not cross the cell."""
    (left, bottom), (right, top) = frame.low, frame.high
    cells = [np.array([[left, bottom], [right, bottom], [right, top], [left, top]])]
    lines = np.full((len(tree), 4), np.nan)
    for node in np.flatnonzero(tree.is_cut).tolist():  # Children are recorded in this order too.
        offsets = cells[node] @ normal(tree, node) - tree.threshold[node]
        *children, ends = split(cells[node], offsets)
        cells += children
        if len(ends):
            lines[node] = ends[:2].ravel()
    return cells, lines


class Cells:
    """The cell that a path has reached, on a faded ground."""

    def __init__(self, plane: Plane) -> None:
        self._ground = Marks(plane.plot, "Patch", "x y", fill_color=theme.FADE, line_color=None)
        self._cell = Marks(plane.plot, "Patch", "x y", fill_color=theme.CARD, line_color=theme.INK)
        ends = "x0 y0 x1 y1"
        self._others = Marks(plane.plot, "Segment", ends, line_color=theme.FAINT)
        self._made = Marks(plane.plot, "Segment", f"{ends} line_width", line_color=theme.CUT)

    def show(self, tree: Tree, frame: Frame, path: Sequence[int]) -> None:
        """`path` runs from the root to the cell. The tree's other cuts are drawn faintly."""
        cells, lines = polygons(tree, frame)
        for marks, corners in (self._ground, cells[0]), (self._cell, cells[path[-1]]):
            marks.show(x=corners[:, 0], y=corners[:, 1])
        drawn = ~np.isnan(lines[:, 0])
        made = np.array([node for node in path[:-1] if drawn[node]], dtype=int)
        ends = "x0", "y0", "x1", "y1"
        self._others.show(**dict(zip(ends, lines[drawn].T, strict=True)))
        self._made.show(
            **dict(zip(ends, lines[made].T, strict=True)),
            line_width=np.where(made == tree.parent[path[-1]], 3.5, 1.8),
        )

    def clear(self) -> None:
        for marks in self._ground, self._cell, self._others, self._made:
            marks.show()

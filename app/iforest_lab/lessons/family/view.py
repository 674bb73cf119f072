"""Four score maps, and one tree's cuts as polygons and as a tree."""

import numpy as np
from bokeh import models
from numpy.typing import ArrayLike

from iforest.arrays import Floats
from iforest_lab import theme
from iforest_lab.controls.pointer import listen
from iforest_lab.lessons.family.forests import METHODS, Picture
from iforest_lab.lessons.family.shapes import FRAME, PLACES
from iforest_lab.lessons.family.state import Family
from iforest_lab.plots.cells import Cells
from iforest_lab.plots.marks import TAG, Marks, words
from iforest_lab.plots.plane import Dots, Plane, ScoreMap, picked_point
from iforest_lab.plots.tree import TreePlot
from iforest_lab.text import label

_BLANK = np.full((1, 1), 0.5)
# Where axis-parallel cuts leave their marks: outlines as x, y, width, height, and a place to name.
_ARTEFACTS: dict[str, tuple[str, ArrayLike, ArrayLike]] = {
    "blob": ("band", [(0, 0, 14.6, 2.6), (0, 0, 2.6, 11)], [(-5.3, 0), (0, -4.3)]),
    "two_blobs": (
        "ghost",
        [(2.2, 2.2, 2.4, 2.4), (-2.2, -2.2, 2.4, 2.4)],
        [(2.2, 4.2), (-2.2, -4.2)],
    ),
}


class _Map:
    """One forest's scores, under the points and the two places."""

    def __init__(self) -> None:
        plane = Plane(axes=False)
        plane.frame(FRAME)
        self.plot, self._scores = plane.plot, ScoreMap(plane)
        self._dots = Dots(plane, size=2.2, fill_color=theme.INK, fill_alpha=0.55, line_color=None)
        self._outlines = Marks(
            plane.plot,
            models.Rect,
            "x y width height",
            fill_color=None,
            line_color=theme.INK,
            line_dash=[4, 3],
        )
        self._names = words(plane.plot, background_fill_color=theme.CUT, **TAG)
        self._places = Dots(plane, size=18, fill_color=theme.CARD, line_color=theme.INK)
        self._letters = words(plane.plot, text_font_style="bold")
        listen(plane.plot, None, click="click_plane")

    def show(self, X: Floats, data: str, picture: Picture | None, method: str) -> None:
        self._scores.show(picture.map if picture else _BLANK, FRAME)
        self._dots.at(X)
        name, outlines, at = _ARTEFACTS.get(data, ("", [], []))
        x, y, width, height = np.reshape(outlines, (-1, 4)).T
        self._outlines.show(x=x, y=y, width=width, height=height)
        x, y = np.reshape(at if method == "standard" else [], (-1, 2)).T
        self._names.show(x=x, y=y, text=[label(f"family.{name}") for _ in x])
        # A letter on a cluster would hide it, so there it stands just beside.
        places = np.array(PLACES[data]) + np.array([[data == "clusters", 0], [0, 0]])
        self._places.at(places)
        self._letters.show(x=places[:, 0], y=places[:, 1], text=["A", "B"])


class FamilyView:
    def __init__(self) -> None:
        self._maps = {name: _Map() for name in METHODS}
        plane = Plane(axes=False)
        plane.frame(FRAME)
        self._cells, self._dots = Cells(plane), Dots(plane, "fill_alpha", size=6, line_color=None)
        self._followed, self._tree = picked_point(plane), TreePlot()
        listen(plane.plot, None, click="click_plane")
        self.plots = {name: each.plot for name, each in self._maps.items()}
        self.plots |= {"plane": plane.plot, "tree": self._tree.plot}

    def draw(self, lesson: Family) -> None:
        for name, each in self._maps.items():
            each.show(lesson.X, lesson.data, lesson.pictures.of.get(name), lesson.in_use[name])
        tree, path = lesson.shown, lesson.path[: lesson.cut + 1]
        sampled = lesson.X[tree.sample]
        self._cells.show(tree, FRAME, path)
        in_cell = tree.leaves(sampled, lesson.cut) == path[-1]
        self._dots.at(sampled, fill_alpha=0.3 + 0.7 * in_cell)
        self._followed.at(np.array([lesson.x, lesson.y]))
        self._tree.show(tree, lesson.path, lesson.cut)

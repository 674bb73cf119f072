"""Four score maps, and one tree's cuts as polygons and as a tree."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from iforest_lab.lessons.family.forests import METHODS
from iforest_lab.lessons.family.shapes import CROWDS, FRAME, PLACES, points
from iforest_lab.lessons.family.state import Family
from iforest_lab.messages import label
from iforest_lab.plots import theme
from iforest_lab.plots.cells import Cells
from iforest_lab.plots.marks import TAG, Marks, text_marks
from iforest_lab.plots.plane import Dots, Plane, ScoreMap, picked_point
from iforest_lab.plots.pointer import listen
from iforest_lab.plots.tree import TreePlot

# Where axis-parallel cuts leave their marks: outlines as x, y, width, height, and a place to name.
_ARTEFACTS: dict[str, tuple[str, ArrayLike, ArrayLike]] = {
    "blob": ("band", [(0, 0, 14.6, 2.6), (0, 0, 2.6, 11)], [(-5.3, 0), (0, -4.3)]),
    "two_blobs": (
        "ghost",
        [(2.2, 2.2, 2.4, 2.4), (-2.2, -2.2, 2.4, 2.4)],
        [(2.2, 4.2), (-2.2, -4.2)],
    ),
}


def _plane() -> Plane:
    plane = Plane(axes=False)
    plane.frame(FRAME)
    listen(plane.plot, None, click="click_plane")
    return plane


def _letters(plane: Plane, size: int = 12) -> Marks:
    return text_marks(
        plane.plot,
        size=size,
        text_font_style="bold",
        outline_shape="circle",
        background_fill_color=theme.CARD,
        border_line_color=theme.INK,
        padding=1,
    )


class _Question:
    """The two places, each as far from a crowd as the other."""

    def __init__(self, plane: Plane) -> None:
        self._distances = Marks(
            plane.plot, "Segment", "x0 y0 x1 y1", line_color=theme.INK, line_dash=[4, 4]
        )
        self._places = _letters(plane, size=20)

    def show(self, is_open: bool) -> None:
        if not is_open:
            self._distances.show()
            self._places.show()
            return
        a, b = PLACES["two_blobs"]
        (x0, y0), (x1, y1) = np.transpose([a, a, b]), np.transpose([*CROWDS, CROWDS[0]])
        self._distances.show(x0=x0, y0=y0, x1=x1, y1=y1)
        self._places.show(x=[a[0], b[0]], y=[a[1], b[1]], text=["A", "B"])


class _Maps:
    """Each forest's scores, under the same points, outlines and two places."""

    def __init__(self) -> None:
        planes = {name: _plane() for name in METHODS}
        self.plots: dict[str, Any] = {name: plane.plot for name, plane in planes.items()}
        self._scores = {name: ScoreMap(plane) for name, plane in planes.items()}
        first, *others = planes.values()
        self._dots = Dots(first, size=2.2, fill_color=theme.INK, fill_alpha=0.55, line_color=None)
        self._outlines = Marks(
            first.plot,
            "Rect",
            "x y width height",
            fill_color=None,
            line_color=theme.INK,
            line_dash=[4, 3],
        )
        self._places = _letters(first)
        for plane in others:
            plane.plot.renderers += self.plots["standard"].renderers[1:]
        self._names = {
            name: text_marks(self.plots[name], background_fill_color=theme.CUT, **TAG)
            for name in ("standard", "extended")
        }

    def show(self, lesson: Family) -> None:
        for method, scores in self._scores.items():
            picture = lesson.pictures.of.get(method)
            scores.show(picture.map if picture else None, FRAME)
        self._dots.at(lesson.X)
        artefact, outlines, at = _ARTEFACTS.get(lesson.data, ("", [], []))
        x, y, width, height = np.reshape(outlines, (-1, 4)).T
        self._outlines.show(x=x, y=y, width=width, height=height)
        for method, names in self._names.items():
            x, y = np.reshape(at if lesson.in_use[method] == "standard" else [], (-1, 2)).T
            names.show(x=x, y=y, text=[label(f"family.{artefact}") for _ in x])
        # A letter on a cluster would hide it, so there it stands just beside.
        x, y = np.transpose(PLACES[lesson.data])
        self._places.show(x=x + np.array([lesson.data == "clusters", 0]), y=y, text=["A", "B"])


class FamilyView:
    def __init__(self) -> None:
        self._maps, plane = _Maps(), _plane()
        self._cells, self._dots = Cells(plane), Dots(plane, "fill_alpha", size=6, line_color=None)
        self._followed, self._tree = picked_point(plane), TreePlot()
        self._question = _Question(plane)
        self.plots = self._maps.plots | {"plane": plane.plot, "tree": self._tree.plot}

    def draw(self, lesson: Family) -> None:
        self._maps.show(lesson)
        self._question.show(lesson.is_asking)
        if lesson.is_asking:
            self._cells.clear()
            self._followed.show()
            self._dots.at(points("two_blobs", lesson.seed), fill_alpha=0.6)
        else:
            self._replay(lesson)

    def _replay(self, lesson: Family) -> None:
        tree, path = lesson.shown, lesson.path[: lesson.cut + 1]
        sampled = lesson.X[tree.sample]
        self._cells.show(tree, FRAME, path)
        in_cell = tree.leaves(sampled, lesson.cut) == path[-1]
        self._dots.at(sampled, fill_alpha=0.3 + 0.7 * in_cell)
        self._followed.at(np.array([lesson.x, lesson.y]))
        self._tree.show(tree, lesson.path, lesson.cut)

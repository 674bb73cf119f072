"""The plane of two columns, and the layers that go on it."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from iforest import Tree
from iforest.utils.arrays import Floats, read_only
from iforest_lab.compute.points import Frame
from iforest_lab.messages import label
from iforest_lab.plots import theme
from iforest_lab.plots.marks import TAG, Marks, add_axis, blank_plot, span, text_marks
from iforest_lab.plots.models import Model


class Plane:
    """An empty frame. Layers are drawn in the order that they are made."""

    def __init__(self, axes: bool = True) -> None:
        bare: dict[str, Any] = {"min_border": 1, "border_fill_color": theme.RULE}
        self.plot = blank_plot(outlined=True) if axes else blank_plot(**bare)
        self._axes = [add_axis(self.plot, side) for side in ("below", "left") if axes]

    def frame(self, frame: Frame) -> None:
        span(self.plot, *zip(frame.low, frame.high, strict=True))
        for column, axis in enumerate(self._axes):
            axis.axis_label = label(f"axes.{frame.axes}.long{column}", name=frame.names[column])


class Dots(Marks):
    """Points, with their row numbers for the pointer."""

    def __init__(self, plane: Plane, columns: str = "", **style: Any) -> None:
        usual = {"fill_color": theme.POINT, "line_color": theme.CARD}
        style = {name: value for name, value in usual.items() if name not in columns} | style
        super().__init__(plane.plot, "Scatter", f"x y id {columns}", **style)

    def at(self, X: Floats, **data: Any) -> None:
        X = X.reshape(-1, 2)
        self.show(x=X[:, 0], y=X[:, 1], id=np.arange(len(X)), **data)


def dot_size(n: int) -> int:
    """Smaller dots for larger crowds."""
    return 11 if n <= 60 else 7 if n <= 300 else 5


def picked_point(plane: Plane) -> Dots:
    """The point that a lesson follows."""
    return Dots(plane, marker="star", size=24, fill_color=theme.ODD, line_width=1.5)


class ScoreMap:
    """The score everywhere, in bands whose edges are its contours."""

    def __init__(self, plane: Plane) -> None:
        self._shown: Floats | None = None
        colours = theme.band_colours()
        bands = Model("LinearColorMapper", palette=colours, low=0, high=len(colours))
        self._image = Marks(plane.plot, "Image", "image x y dw dh", color_mapper=bands)

    def show(self, scores: Floats | None, frame: Frame) -> None:
        """With no scores, the map is taken away."""
        if scores is self._shown:
            return
        self._shown = scores
        if scores is None:
            self._image.show()
            return
        band = (scores.astype(float) - theme.SCORE_LOW) / theme.SCORE_BAND
        image = band.clip(0, None).astype(np.uint8)
        (x, y), (dw, dh) = frame.low, np.subtract(frame.high, frame.low)
        self._image.show(image=[image], x=x, y=y, dw=dw, dh=dh)


_cells: WeakKeyDictionary[Tree, dict[Frame, tuple[Floats, Floats]]] = WeakKeyDictionary()


def cells(tree: Tree, frame: Frame) -> tuple[Floats, Floats]:
    """Each node's cell, as two corners. They are kept for as long as the tree is, for each step."""
    known = _cells.setdefault(tree, {})
    if frame not in known:
        lows, highs = tree.cells(frame.low, frame.high)
        known[frame] = read_only(lows), read_only(highs)
    return known[frame]


class Boxes(Marks):
    """Rectangles, given by two opposite corners."""

    def __init__(self, plane: Plane, **style: Any) -> None:
        super().__init__(plane.plot, "Quad", "left bottom right top", **style)

    def between(self, lows: Floats, highs: Floats) -> None:
        (left, bottom), (right, top) = lows.T, highs.T
        self.show(left=left, bottom=bottom, right=right, top=top)


class CutLines:
    """A tree's cuts, each across its own cell, and the range that the latest was drawn from."""

    def __init__(self, plane: Plane) -> None:
        plot, ends = plane.plot, "x0 y0 x1 y1"
        self._range = Boxes(plane, fill_color=theme.CUT, fill_alpha=0.09, line_color=None)
        self._lines = Marks(plot, "Segment", f"{ends} line_width line_alpha", line_color=theme.CUT)
        self._bracket = Marks(plot, "Segment", ends, line_color=theme.CUT, line_width=1.5)
        self._labels = text_marks(plot, "x y text anchor", background_fill_color=theme.CUT, **TAG)

    def show(
        self,
        tree: Tree,
        frame: Frame,
        made: Sequence[int],
        latest: int | None,
        drawn: bool = True,
        star: ArrayLike = (0, 0),
        points: ArrayLike = (),
    ) -> None:
        """`latest` has its range shown, clear of the `star`, and its threshold once `drawn`.

        The threshold's label keeps clear of the `points` where it can.
        """
        lows, highs = cells(tree, frame)
        nodes = np.array(
            [n for n in made if n != latest] + [latest] * (latest is not None and drawn), int
        )
        starts, stops, each = lows[nodes], highs[nodes], np.arange(len(nodes))
        starts[each, tree.column[nodes]] = stops[each, tree.column[nodes]] = tree.threshold[nodes]
        self._lines.show(
            **_segments(starts, stops),
            line_width=np.where(nodes == latest, 3.5, 1.5),
            line_alpha=np.where(nodes == latest, 1, 0.6),
        )
        if latest is None:
            for marks in self._range, self._bracket, self._labels:
                marks.show()
        else:
            self._show_range(
                tree, frame, latest, drawn, np.asarray(star), np.reshape(points, (-1, 2))
            )

    def _show_range(
        self, tree: Tree, frame: Frame, node: int, drawn: bool, star: Floats, points: Floats
    ) -> None:
        low, high = (corner[node].copy() for corner in cells(tree, frame))
        along, across = tree.column[node], 1 - tree.column[node]
        low[along], high[along] = tree.low[node], tree.high[node]
        self._range.between(low, high)

        # The bracket lies just outside the cell if there is room, so that it hides no points.
        unit = (frame.high[across] - frame.low[across]) / 100
        before, after = low[across] - frame.low[across], frame.high[across] - high[across]
        outside = max(before, after) > (24 if along else 11) * unit
        first = before >= after if outside else 2 * star[across] > low[across] + high[across]
        edge = low[across] if first else high[across]
        unit = -unit if first == outside else unit
        a, b, p = tree.low[node], tree.high[node], tree.threshold[node]
        strokes = [(a, 2.5, b, 2.5), (a, 1, a, 4), (b, 1, b, 4), *[(p, 0, p, 5)] * drawn]
        ends = np.reshape(strokes, (-1, 2, 2)) * [1, unit] + [0, edge]
        self._bracket.show(**_segments(*ends[:, :, [along, across]].swapaxes(0, 1)))

        away = 5
        if drawn and not outside:
            off_the_cut = 100 * (points[:, along] - p) / (frame.high[along] - frame.low[along])
            room = (high[across] - low[across]) / abs(unit)
            away = _clear_place((points[:, across] - edge) / unit, off_the_cut, room, bool(along))
        x, y = np.array([p if drawn else (a + b) / 2, edge + away * unit])[[along, across]]
        name = label(f"axes.{frame.axes}.short{along}", name=frame.names[along])
        least, most, threshold = (frame.written(value, along) for value in (a, b, p))
        text = f"{name} = {threshold}" if drawn else label("plot.range", low=least, high=most)
        anchors = ("center_left", "center_right") if along else ("bottom_center", "top_center")
        anchor = anchors[int(unit < 0)]
        self._labels.show(x=x, y=y, text=text, anchor=anchor)


def _clear_place(on_the_cut: Floats, off_the_cut: Floats, room: float, is_level: bool) -> int:
    """How far along a cut its label can start and hide no point, in hundredths of the frame."""
    length, thickness = (24, 8) if is_level else (8, 24)
    taken = on_the_cut[np.abs(off_the_cut) < thickness / 2].tolist()
    places = range(5, int(room) - length, 4)
    return next((at for at in places if not any(at - 2 < t < at + length for t in taken)), 5)


def _segments(starts: Floats, stops: Floats) -> dict[str, Floats]:
    return {"x0": starts[:, 0], "y0": starts[:, 1], "x1": stops[:, 0], "y1": stops[:, 1]}

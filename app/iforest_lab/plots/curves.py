"""A few measured curves against one setting, with the current value marked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iforest.utils.arrays import Floats
from iforest_lab.messages import number, trimmed
from iforest_lab.plots import theme
from iforest_lab.plots.marks import TAG, Marks, add_axis, name_ticks, span, text_marks
from iforest_lab.plots.models import Model
from iforest_lab.plots.plane import Plane


class Style(NamedTuple):
    """How one curve is drawn."""

    colour: str
    marker: str | None = "circle"
    dash: Sequence[int] = ()
    banded: bool = False


# For two curves that are compared.
PAIR = Style(theme.CUT), Style(theme.ORDINARY, "square")


class Curve(NamedTuple):
    """Points in order of x, and perhaps a band around them."""

    x: ArrayLike = ()
    y: ArrayLike = ()
    band: tuple[ArrayLike, ArrayLike] | None = None


class _Layers:
    """One curve's band, line and dots, as far as its style has them."""

    def __init__(self, plot: Model, style: Style) -> None:
        colour, marker, dash, banded = style
        self.colour, self._band, self._dots = colour, None, None
        if banded:
            self._band = Marks(plot, "VArea", "x y1 y2", fill_color=colour, fill_alpha=0.16)
        self._line = Marks(plot, "Line", "x y", line_color=colour, line_width=2.5, line_dash=dash)
        if marker:
            look: dict[str, Any] = {"fill_color": colour, "line_color": theme.CARD}
            self._dots = Marks(plot, "Scatter", "x y size", marker=marker, **look)

    def show(self, curve: Curve, at: float | None) -> Floats:
        """Gives its value at that x, if it has one."""
        x, y = np.asarray(curve.x, dtype=float), np.asarray(curve.y, dtype=float)
        here = np.isclose(x, np.nan if at is None else at)
        self._line.show(x=x, y=y)
        if self._band:
            low, high = curve.band or (y, y)
            self._band.show(x=x, y1=low, y2=high)
        if self._dots:
            self._dots.show(x=x, y=y, size=np.where(here, 14, 8))
        return y[here]


class Curves(Plane):
    """One curve for each style. The first is drawn on top."""

    def __init__(self, *styles: Style) -> None:
        super().__init__(axes=False)
        plot = self.plot
        plot.update(border_fill_color=None, min_border=8, min_border_right=20)
        self._x_axis = add_axis(plot, "below", ticks=[])
        self._y_axis = add_axis(plot, "left", ticks=4)
        self._x = self._y = 0.0, 1.0
        self._guides = Marks(
            plot, "Segment", "x0 y0 x1 y1", line_color=theme.FAINT, line_dash=[4, 4]
        )
        self._layers = [_Layers(plot, style) for style in reversed(styles)][::-1]
        self._tags = text_marks(plot, "x y text anchor y_offset background_fill_color", 13, **TAG)

    def axes(
        self, names: tuple[str, str], ticks: Mapping[float, str], y: ArrayLike, margin: float = 0.04
    ) -> None:
        """Name the axes, and bring the ticks and these values of y into view."""
        self._x_axis.axis_label, self._y_axis.axis_label = names
        name_ticks(self._x_axis, ticks)
        self._x, self._y = _padded(list(ticks), margin), _padded(y, 3 * margin)
        if np.asarray(y).min() == 0:  # A count or a time stands on its axis.
            self._y = -self._y[1] * margin / 2, self._y[1]
        span(self.plot, self._x, self._y)

    def show(
        self,
        *curves: Curve,
        at: float | None = None,
        spell: Callable[[float], str] = number,
        guides: Iterable[Sequence[float]] = (),
    ) -> None:
        """Each curve's value `at` one x gets a label. A guide is a faint line: x0, y0, x1, y1."""
        marked = [
            (value, layers.colour)
            for layers, curve in zip(self._layers, chain(curves, repeat(Curve())), strict=False)
            for value in layers.show(curve, at)
        ]
        lines = [*guides, *([] if at is None else [(at, self._y[0], at, self._y[1])])]
        x0, y0, x1, y1 = np.reshape(lines, (-1, 4)).T
        self._guides.show(x0=x0, y0=y0, x1=x1, y1=y1)
        self._label(at or 0, sorted(marked, reverse=True), spell)

    def _label(
        self, x: float, marked: list[tuple[float, str]], spell: Callable[[float], str]
    ) -> None:
        """The highest label goes above its point, and the next below if there is room."""
        across = (x - self._x[0]) / (self._x[1] - self._x[0])
        side = "left" if across < 0.1 else "right" if across > 0.9 else "center"
        up = [(y - self._y[0]) / (self._y[1] - self._y[0]) for y, _ in marked]
        offsets = [-20 if i == 0 or height < 0.2 else 20 for i, height in enumerate(up)]
        if len(up) > 1 and offsets[1] < 0 and up[0] - up[1] < 0.2:
            offsets[0] = -44
        if up and up[0] > 0.8 and (len(up) == 1 or up[0] - up[1] > 0.35):
            offsets[0] = 20
        self._tags.show(
            x=[x] * len(marked),
            y=[y for y, _ in marked],
            text=[spell(y) for y, _ in marked],
            anchor=[f"center_{side}".replace("center_center", "center")] * len(marked),
            y_offset=offsets,
            background_fill_color=[colour for _, colour in marked],
        )


def log_ticks(values: Iterable[int], shift: int = 0) -> dict[float, str]:
    """Ticks for a setting that is drawn at log2(value + shift)."""
    return {float(np.log2(value + shift)): trimmed(value) for value in values}


def plain_ticks(values: Iterable[float]) -> dict[float, str]:
    """Ticks for a setting that is drawn as it is."""
    return {float(value): trimmed(value) for value in values}


def _padded(values: ArrayLike, share: float) -> tuple[float, float]:
    low, high = float(np.asarray(values).min()), float(np.asarray(values).max())
    margin = share * (high - low or 1)
    return low - margin, high + margin

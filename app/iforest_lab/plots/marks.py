"""The two things that every plot is made of: a bare frame, and layers of marks."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from bokeh import models
from bokeh.models.annotations.geometry import BoxAnnotation

from iforest_lab.bokeh_internals import JsonList
from iforest_lab.plots.theme import CARD, FAINT, FONT, INK, MUTED, RULE, themed

# For a label on a coloured ground, which stays readable over other marks.
TAG: dict[str, Any] = {
    "text_color": CARD,
    "text_font_style": "bold",
    "padding": (5, 3),
    "border_radius": 5,
}


class Marks:
    """One glyph, whose named properties come from the data and whose other ones are fixed."""

    def __init__(
        self, plot: models.Plot, glyph: Any, columns: str, *, overlay: bool = False, **style: Any
    ) -> None:
        """Marks on the `overlay` lie on top, and move without the others being repainted."""
        self._columns = columns.split()
        self._shown: object = None
        fields = {name: name for name in self._columns if name != "id"}  # ids are for the pointer
        self.source = add_layer(plot, glyph(**fields, **style), self._columns, overlay)

    def show(self, **data: Any) -> None:
        """Show these marks, or none. A single value serves all. Unchanged data is not sent."""
        arrays = [np.asarray(data[name] if data else []) for name in self._columns]
        fingerprint = [(array.shape, array.tobytes()) for array in arrays]
        if fingerprint != self._shown:
            self._shown = fingerprint
            columns = map(_for_bokeh, np.broadcast_arrays(*map(np.atleast_1d, arrays)))
            self.source.data = dict(zip(self._columns, columns, strict=True))


def add_layer(
    plot: Any, glyph: Any, columns: Iterable[str], overlay: bool = False
) -> models.ColumnDataSource:
    """A glyph on top of the others, and its empty data."""
    # A lesson's time to open goes with its count of models. Nothing is ever selected or
    # filtered, so a plot's layers share the three models that would do that.
    idle, view = {}, {}
    if plot.renderers:
        first = plot.renderers[0]
        idle = {name: getattr(first.data_source, name) for name in ("selected", "selection_policy")}
        view = {"filter": first.view.filter}
    source = models.ColumnDataSource({name: [] for name in columns}, **idle)
    plot.add_glyph(
        source, glyph, view=models.CDSView(**view), level="overlay" if overlay else "glyph"
    )
    return source


def _for_bokeh(array: Any) -> Any:
    """A NumPy array travels as two frames of its own, which only pays if it is long."""
    if array.dtype.kind == "U":
        return JsonList(map(themed, array.tolist()))
    if len(array) <= 400 and np.isfinite(array).all():
        return JsonList(array.astype(float).tolist())
    return array.astype(np.float32)


def text_marks(plot: models.Plot, columns: str = "x y text", size: int = 12, **style: Any) -> Marks:
    """A layer of labels."""
    usual = {"text_color": INK, "text_align": "center", "text_baseline": "middle"}
    style = {name: value for name, value in usual.items() if name not in columns} | style
    return Marks(
        plot, models.Text, columns, text_font={"value": FONT}, text_font_size=f"{size}px", **style
    )


def blank_plot(outlined: bool = False, **options: Any) -> models.Plot:
    """A plot with no tools, logo or axes, that fills its slot."""
    usual: dict[str, Any] = {
        "x_range": models.Range1d(),
        "y_range": models.Range1d(),
        "toolbar_location": None,
        "title": None,
        "outline_line_color": None,
        "border_fill_color": None,
        "background_fill_color": None,
        "sizing_mode": "stretch_both",
        "min_border": 8,
        "lod_threshold": None,
    }
    plot = models.Plot(**(usual | options))
    if outlined:  # Bokeh's own outline would also retrace the last mark that was drawn.
        plot.add_layout(
            BoxAnnotation(level="overlay", line_alpha=1, line_color=RULE, fill_color=None)
        )
    return plot


def add_axis(
    plot: models.Plot,
    side: Any,
    name: str = "",
    *,
    whole: bool = False,
    ticks: int | Sequence[float] = 6,
    **options: Any,
) -> Any:
    """An axis in the house style, with about that many ticks, or just those.

    With `whole`, they fall on whole numbers only.
    """
    usual: dict[str, Any] = {
        "level": "overlay",  # a canvas that is not repainted when marks change
        "axis_label": name,
        "axis_label_text_font": FONT,
        "axis_label_text_font_size": "12px",
        "axis_label_text_font_style": "normal",
        "axis_label_text_color": MUTED,
        "axis_label_standoff": 4,
        "axis_line_color": FAINT,
        "major_label_text_font": FONT,
        "major_label_text_font_size": "12px",
        "major_label_text_color": MUTED,
        "major_tick_line_color": FAINT,
        "major_tick_in": 0,
        "major_tick_out": 4,
        "minor_tick_line_color": None,
        "ticker": models.BasicTicker(min_interval=int(whole), desired_num_ticks=ticks)
        if isinstance(ticks, int)
        else models.FixedTicker(ticks=list(ticks)),
    }
    axis = models.LinearAxis(**(usual | options))
    plot.add_layout(axis, side)
    return axis


def count_axis(plot: models.Plot, name: str, ticks: int = 6) -> Any:
    """A left axis of whole numbers from 0."""
    # Padded, the 0 is always the widest label. A change of width would lay out every plot again.
    zero = {0: "\N{NO-BREAK SPACE}" * 5 + "0"}
    return add_axis(plot, "left", name, whole=True, ticks=ticks, major_label_overrides=zero)


def span(plot: models.Plot, x: tuple[float, float], y: tuple[float, float]) -> None:
    """Set what the plot has in view."""
    for axis_range, (start, end) in (plot.x_range, x), (plot.y_range, y):
        if (axis_range.start, axis_range.end) != (start, end):  # type: ignore[attr-defined]
            axis_range.update(start=float(start), end=float(end))

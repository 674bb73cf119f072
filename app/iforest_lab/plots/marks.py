"""The two things that every plot is made of: a bare frame, and layers of marks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from iforest_lab.messages import preferences
from iforest_lab.plots.encoding import Column
from iforest_lab.plots.models import Model
from iforest_lab.plots.theme import CARD, FADE, FAINT, FONT, INK, MUTED, RULE, themed

# For a label on a coloured ground, which stays readable over other marks.
TAG: dict[str, Any] = {
    "text_color": CARD,
    "text_font_style": "bold",
    "padding": (5, 3),
    "border_radius": 5,
}
_EMPTY = Column.of(np.empty(0))


class Marks:
    """One glyph, whose named properties come from the data and whose other ones are fixed."""

    def __init__(
        self, plot: Model, glyph: str, columns: str, *, overlay: bool = False, **style: Any
    ) -> None:
        """Marks on the `overlay` lie on top, and move without the others being repainted."""
        self._columns = columns.split()
        # Ids are for the pointer.
        fields = {name: {"field": name} for name in self._columns if name != "id"}
        self.source = Model("ColumnDataSource", data={})
        layer = Model(
            "GlyphRenderer", data_source=self.source, glyph=Model(glyph, **fields, **style)
        )
        layer.level = "overlay" if overlay else "glyph"
        plot.renderers.append(layer)
        self.show()

    def show(self, **data: Any) -> None:
        """Show these marks, or none. A single value serves all."""
        columns = self._columns_of(data) if data else dict.fromkeys(self._columns, _EMPTY)
        if columns != self.source.data:
            self.source.data = columns

    def _columns_of(self, data: dict[str, Any]) -> dict[str, Column]:
        arrays = {name: np.array(data[name], ndmin=1, copy=None) for name in self._columns}
        (count,) = set(map(len, arrays.values())) - {1} or {1}
        columns = {}
        for name, array in arrays.items():
            if name.endswith("color") and preferences.current().theme == "dark":
                array = np.array([themed(colour) for colour in array.tolist()], str)
            columns[name] = Column.of(array if len(array) == count else array.repeat(count))
        return columns


def text_marks(plot: Model, columns: str = "x y text", size: int = 12, **style: Any) -> Marks:
    """A layer of labels."""
    usual = {"text_color": INK, "text_align": "center", "text_baseline": "middle"}
    style = {name: value for name, value in usual.items() if name not in columns} | style
    return Marks(plot, "Text", columns, text_font=FONT, text_font_size=f"{size}px", **style)


def blank_plot(outlined: bool = False, **options: Any) -> Model:
    """A plot with no tools, logo or axes, that fills its slot."""
    usual: dict[str, Any] = {
        "x_range": Model("Range1d", start=0, end=1),
        "y_range": Model("Range1d", start=0, end=1),
        "toolbar_location": None,
        "title": None,
        "outline_line_color": None,
        "border_fill_color": None,
        "background_fill_color": None,
        "sizing_mode": "stretch_both",
        "min_border": 8,
        "lod_threshold": None,
        "tags": [],
        **{part: [] for part in ("renderers", "center", "below", "left")},
    }
    plot = Model("Plot", **(usual | options))
    if outlined:  # Bokeh's own outline would also retrace the last mark that was drawn.
        plot.center.append(
            Model("BoxAnnotation", level="overlay", line_alpha=1, line_color=RULE, fill_color=None)
        )
    return plot


def add_axis(
    plot: Model,
    side: str,
    name: str = "",
    *,
    whole: bool = False,
    ticks: int | Sequence[float] = 6,
    **options: Any,
) -> Model:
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
        "ticker": Model("BasicTicker", min_interval=int(whole), desired_num_ticks=ticks)
        if isinstance(ticks, int)
        else Model("FixedTicker", ticks=list(ticks)),
    }
    axis = Model("LinearAxis", **(usual | options))
    getattr(plot, side).append(axis)
    return axis


def name_ticks(axis: Model, names: Mapping[float, str]) -> None:
    """Put a tick at each of these places, with its name. The axis must have fixed ticks."""
    axis.ticker.ticks, axis.major_label_overrides = list(names), list(names.items())


def add_grid(plot: Model, left_axis: Model) -> None:
    """A faint line across the plot at each tick."""
    plot.center.append(Model("Grid", dimension=1, axis=left_axis, grid_line_color=FADE))


def count_axis(plot: Model, name: str, ticks: int = 6) -> Model:
    """A left axis of whole numbers from 0."""
    # Padded, the 0 is always the widest label. A change of width would lay out every plot again.
    zero = [(0, "\N{NO-BREAK SPACE}" * 5 + "0")]
    return add_axis(plot, "left", name, whole=True, ticks=ticks, major_label_overrides=zero)


def span(plot: Model, x: tuple[float, float], y: tuple[float, float]) -> None:
    """Set what the plot has in view."""
    for axis_range, (start, end) in (plot.x_range, x), (plot.y_range, y):
        axis_range.update(start=float(start), end=float(end))

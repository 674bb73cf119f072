"""How many trees needed how many cuts."""

from collections.abc import Mapping

import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.messages import label, number
from iforest_lab.plots import theme
from iforest_lab.plots.marks import Marks, add_axis, blank_plot, count_axis, span, text_marks


class DepthHistogram:
    """A histogram of h for each of a few points, side by side, with a line at each mean."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot()
        add_axis(plot, "below", label("plot.cuts"), whole=True)
        count_axis(plot, label("plot.trees"), ticks=3)
        self._bars = Marks(plot, "VBar", "x width top fill_color", line_color=None)
        self._means = Marks(
            plot, "Segment", "x0 x1 y1 line_color", y0=0, line_width=2, line_dash=[4, 3]
        )
        self._labels = text_marks(plot, "x y text text_color text_align", text_font_style="bold")

    def show(self, by_colour: Mapping[str, Floats], this: float | None = None) -> None:
        """`this` is the h of one tree, whose bar is lit."""
        colours, depths = np.array(list(by_colour)), np.array(list(by_colour.values()))
        bins = max(12, round(depths.max()) + 1)
        counts = np.array([np.bincount(h.round().astype(int), minlength=bins) for h in depths])
        series, x = counts.nonzero()
        width, top = 0.84 / len(depths), counts.max() * 1.4
        lit = x == (-1 if this is None else round(this))
        self._bars.show(
            x=x + width * (series - (len(depths) - 1) / 2),
            width=width,
            top=counts[series, x],
            fill_color=np.where(lit, theme.CUT, colours[series]),
        )
        span(self.plot, (min(depths.min(), 1) - 0.8, bins), (0, top))

        means = depths.mean(axis=1)
        inks = np.where(colours == theme.FAINT, theme.INK, colours)
        self._means.show(x0=means, x1=means, y1=top * 0.78, line_color=inks)
        # Two labels turn their backs on each other where they would collide.
        close = len(means) > 1 and np.ptp(means) < bins / 5
        self._labels.show(
            x=means,
            y=top * 0.9,
            text=[label("plot.mean", mean=number(mean)) for mean in means],
            text_color=inks,
            text_align=np.where(means.argsort(), "left", "right")
            if close
            else np.select([means < bins / 12, means > bins * 0.88], ["left", "right"], "center"),
        )

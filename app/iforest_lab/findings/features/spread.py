"""The values that a row's value is compared with."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from iforest.utils.arrays import Floats

BINS = 28
_OVERHANG = 0.06  # of a histogram's width. A value further out is drawn there, with an arrow.
_MOST_KEPT = 4001


class Histogram(NamedTuple):
    """Counts between two ends. Values further out are counted in the end bins."""

    low: float
    high: float
    heights: list[float]  # from 0 to 1

    def place(self, value: float) -> float:
        """From 0 at the low end to 1 at the high end, and beyond."""
        width = self.high / 2 - self.low / 2
        offset = float(value) / 2 - self.low / 2
        return offset / width if width else 2 * float(np.sign(offset))

    @property
    def svg_path(self) -> str:
        bars = ((10 + 4 * i, height) for i, height in enumerate(self.heights) if height)
        return "".join(f"M{x} 25v-{max(22 * height, 1.5):.1f}h3.4V25z" for x, height in bars)

    def svg_marker(self, value: float) -> str:
        """A line across that path."""
        at = self.place(value)
        drawn_at = min(max(at, -_OVERHANG), 1 + _OVERHANG)
        arrow = "m-4-17 4 4-4 4" if at > drawn_at else "m4-17-4 4 4 4" if at < drawn_at else ""
        return f"M{10 + 112 * drawn_at:.1f} 1v25{arrow}"


class Spread:
    """`limits` set far-out values aside, so that they do not stretch what counts as usual."""

    def __init__(self, ascending: Floats, limits: tuple[float, float] = (-np.inf, np.inf)) -> None:
        self.count = len(ascending)
        values = ascending if self.count else np.zeros(1)
        last = len(values) - 1
        self.least, self.most = float(values[0]), float(values[-1])
        self.median = float(values[last // 2] / 2 + values[-(-last // 2)] / 2)
        near = values[values.searchsorted(limits[0]) : values.searchsorted(limits[1], "right")]
        near = near if len(near) else values
        # Each is one of the values, and at least nine in ten lie between the two.
        self.low, self.high = map(float, near[[(len(near) - 1) // 20, -1 - (len(near) - 1) // 20]])
        self.values = values[np.linspace(0, last, min(last + 1, _MOST_KEPT)).round().astype(int)]

    def side_of(self, value: float) -> tuple[str, float]:
        """Whether a value is "high" or "low", and the share of values at least as far that way."""
        high, low = float(np.mean(self.values >= value)), float(np.mean(self.values <= value))
        return ("high", high) if high <= low else ("low", low)

    def is_in_the_middle(self, value: float) -> bool:
        """Whether more than a quarter of the values lie beyond it on each side."""
        return bool(min(np.mean(self.values > value), np.mean(self.values < value)) > 0.25)

    @cached_property
    def has_long_tail(self) -> bool:
        """Whether the largest sizes dwarf the common ones, as amounts of money often do."""
        sizes = np.abs(self.values[self.values != 0])
        if len(sizes) < 20 or self.low < 0 < self.high:
            return False
        low, median, high = np.quantile(sizes / 8, [0.05, 0.5, 0.95])
        return bool(high - median > 3 * (median - low) and high > 4 * median)

    @cached_property
    def smallest_size(self) -> float:
        """Of the values that are not zero, leaving out the smallest 1%."""
        sizes = np.abs(self.values[self.values != 0])
        return float(np.quantile(sizes, 0.01, method="lower")) if len(sizes) else 1.0

    def logarithm(self, values: Floats) -> Floats:
        """A log scale that also has a place for zero and for negative values."""
        with np.errstate(over="ignore"):
            ratios = np.minimum(np.abs(values) / self.smallest_size, 1e300)
        logs: Floats = np.sign(values) * np.log1p(ratios)
        return logs

    def from_logarithm(self, log: float) -> float:
        return float(np.sign(log) * np.expm1(min(abs(log), 690))) * self.smallest_size

    @cached_property
    def histogram(self) -> Histogram:
        """One huge value would squeeze all the others into a bin, so the ends are capped."""
        width = self.high - self.low or self.most - self.least
        shape = Histogram(max(self.least, self.low - width), min(self.most, self.high + width), [])
        values = self.values.clip(shape.low, shape.high)
        place = (values / 2 - shape.low / 2) / (shape.high / 2 - shape.low / 2 or 1)
        counts = np.bincount((place * BINS).astype(int).clip(0, BINS - 1), minlength=BINS)
        return shape._replace(heights=(counts / counts.max(initial=1)).tolist())


def ascending(values: Floats) -> Floats:
    """Sorted, and without the gaps."""
    return np.sort(values[~np.isnan(values)])

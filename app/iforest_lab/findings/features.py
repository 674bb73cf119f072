"""A scored column: the numbers that the forest sees, and how to speak of them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from iforest.utils.arrays import Bools, Floats
from iforest_lab.messages import label, number, say
from iforest_lab.tables.table import Column

BINS = 28
_OVERHANG = 0.06  # of a histogram's width. A value further out is drawn there, with an arrow.


class Histogram(NamedTuple):
    """Counts between two ends. Values further out are counted in the end bins."""

    low: float
    high: float
    heights: list[float]  # from 0 to 1

    def place(self, value: float) -> float:
        """From 0 at the low end to 1 at the high end, and beyond."""
        return (float(value) / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or 1)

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


class Feature:
    """A missing number is scored as the median. Text is scored by how many rows share it."""

    def __init__(self, index: int, column: Column) -> None:
        self.index, self.column, self.name = index, column, column.name
        self.by_frequency = column.numbers is None
        self.known = column.frequencies.astype(float) if column.numbers is None else column.numbers
        self.missing: Bools = np.isnan(self.known)
        ascending = np.sort(self.known[~self.missing]) if not self.missing.all() else np.zeros(1)
        last = len(ascending) - 1
        self.median = float(ascending[last // 2] / 2 + ascending[-(-last // 2)] / 2)
        # Each is a value of the column, and at least nine rows in ten lie between the inner two.
        at = [0, last // 100, last // 20, last - last // 20, last - last // 100, last]
        self._marks: list[float] = ascending[at].tolist()

    @property
    def title(self) -> str:
        """For an axis."""
        return label("why.frequency_axis", name=self.name) if self.by_frequency else self.name

    @property
    def values(self) -> Floats:
        return np.where(self.missing, self.median, self.known)

    @cached_property
    def usual(self) -> tuple[float, float]:
        """Where most rows lie, rounded outwards to about two digits of the width."""
        low, high = self._marks[2:4]
        if not 1e-300 < high - low < 1e300:
            return low, high
        step = 10.0 ** max(np.floor(np.log10(high - low)) - 1, -self.decimals)
        rounded = np.floor(round(low / step, 6)) * step, np.ceil(round(high / step, 6)) * step
        return float(rounded[0]), float(rounded[1])

    @property
    def caption(self) -> Markup:
        """The same in words, for under its histogram."""
        low, high = self.usual
        key = "usual_count" if self.by_frequency else "usual_single" if low == high else "usual"
        return say(f"why.{key}", low=self.show(low, trim=True), high=self.show(high, trim=True))

    @cached_property
    def decimals(self) -> int:
        """As many as the column is written with, but no more than its spread calls for."""
        some = self.values[:2000].clip(-1e15, 1e15)
        spread = self._marks[3] - self._marks[2] or self._marks[5] - self._marks[0] or 1
        most = int(np.clip(3 - np.floor(np.log10(min(spread, 1e300))), 2, 290))
        return next((d for d in range(min(most, 12)) if (some.round(d) == some).all()), most)

    def show(self, value: float, trim: bool = False) -> str:
        """A value in the table's own units. With `trim`, without the zeros that end it."""
        if abs(value) >= 1e15 or self.decimals > 9:
            digits = f"{abs(value):.6g}"
        else:
            digits = number(abs(value), self.decimals)
            digits = digits.rstrip("0").rstrip(".") if trim and "." in digits else digits
        prefix, suffix = self.column.unit
        suffix = f" {suffix}" if suffix and suffix[0] not in "%°" else suffix
        return "−" * bool(value < 0 and digits.strip("0.") != "") + prefix + digits + suffix

    def show_cut(self, threshold: float) -> str:
        """Rounded up to the column's own precision, which leaves each value on its side."""
        scale = 10.0**self.decimals
        return self.show(np.ceil(threshold * scale) / scale if abs(threshold) < 1e15 else threshold)

    @cached_property
    def histogram(self) -> Histogram:
        """One huge value would squeeze all the others into a bin, so the ends are capped."""
        least, _, low, high, _, most = self._marks
        width = high - low or most - least
        shape = Histogram(max(least, low - width), min(most, high + width), [])
        known = self.known[~self.missing].clip(shape.low, shape.high)
        place = (known / 2 - shape.low / 2) / (shape.high / 2 - shape.low / 2 or 1)
        counts = np.bincount((place * BINS).astype(int).clip(0, BINS - 1), minlength=BINS)
        return shape._replace(heights=(counts / counts.max(initial=1)).tolist())

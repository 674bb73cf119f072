"""A scored column of numbers. The other kinds of feature build on it."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from iforest.utils.arrays import Bools, Floats, Ints
from iforest_lab.findings.features import far
from iforest_lab.findings.features.spread import Spread, ascending
from iforest_lab.messages import label, number, say
from iforest_lab.tables.column import Column
from iforest_lab.tables.roles import YEAR_WORDS, words_of

type Rows = Ints | slice
FEW_ROWS = 21  # Up to here, "most rows" would reach out to the very value that is in question.


class Baseline(NamedTuple):
    """What a column is compared with: the values that the forest was trained on."""

    basis: str = "table"  # or "reference", or "record" for estimates from a model's own cuts
    values: Floats | None = None  # unless they are the table's own
    limits: Callable[[Floats], far.FarLimits] = far.within_own


class Usual(NamedTuple):
    """What one row's value is compared with."""

    spread: Spread
    low: float  # Most values lie between these two round numbers.
    high: float
    rows: Markup  # whose values they are, as in "most {rows}"


class Feature:
    """A missing number is scored as the median. Text is scored by how many rows share it."""

    is_category = False  # spoken of by its text, and measured by how many rows share that
    is_editable = True
    gap_note = "median"  # what becomes of a missing value: a key under `note.missing`

    def __init__(self, index: int, column: Column, baseline: Baseline = Baseline()) -> None:  # noqa: B008
        self.index, self.column, self.name, self.basis = index, column, column.name, baseline.basis
        self.known = self._read()  # in the column's own units, with NaN for a gap
        self.missing: Bools = np.isnan(self.known)
        self.baseline = self.known if baseline.values is None else baseline.values
        in_order = ascending(self.baseline)
        self.limits = far.FarLimits() if self.is_category else baseline.limits(in_order)
        self.spread = Spread(in_order, (self.limits.low, self.limits.high))

    @property
    def shown_name(self) -> str:
        return self.column.shown_name

    def _read(self) -> Floats:
        if self.column.numbers is not None:
            return self.column.numbers
        if self.column.kind == "empty" or self.basis != "table":
            return np.full(len(self.column.cells), np.nan)
        self.is_category, self.is_editable = True, False
        return self.column.frequencies.astype(float)

    # What the forest sees

    @property
    def values(self) -> Floats:
        """For each row of the table."""
        return self.encode(self.known, slice(None))

    @property
    def training_values(self) -> Floats:
        """For each row of the reference."""
        return self.encode(self.baseline, slice(None))

    def encode(self, values: Floats, rows: Rows) -> Floats:
        """What the forest would see if these rows held these values."""
        return np.where(np.isnan(values), self.spread.median, values)

    def decode(self, seen: float, row: int) -> float | None:
        """The reverse, for telling where a cut fell. None if no one value answers to it."""
        return seen

    def excess(self, values: Floats, rows: Rows) -> Floats:
        """Above 0 for each value that is far out: see `FarLimits`."""
        return self.limits.excess(values)

    def can_be_reason(self, value: float, row: int) -> bool:
        return not np.isnan(value)

    # What is usual

    def usual_for(self, row: int) -> Usual:
        spread = self.spread
        if self.basis == "table" and 2 < spread.count <= FEW_ROWS and not self.is_category:
            others = ascending(np.delete(self.known, row))
            spread = Spread(others, (self.limits.low, self.limits.high))
        return self.usual_in(spread, say(f"rows.{self.basis}"))

    def usual_in(self, spread: Spread, rows: Markup) -> Usual:
        """Its ends are rounded outwards, to about two digits of the width."""
        low, high = spread.low, spread.high
        if 1e-300 < high - low < 1e300:
            step = 10.0 ** max(np.floor(np.log10(high - low)) - 1, -self.decimals)
            low, high = (
                self._rounded(end, step, to) for end, to in ((low, np.floor), (high, np.ceil))
            )
        return Usual(spread, low, high, rows)

    def _rounded(self, end: float, step: float, to: np.ufunc) -> float:
        if 0 < abs(end) < step and self.basis != "record":  # "0 to 5,000" would hide a least of 12.
            step = 10.0 ** max(np.floor(np.log10(abs(end))), -self.decimals)
        return float(to(round(end / step, 6)) * step)

    def caption(self, row: int) -> Markup:
        """What is usual, in a few words for under a histogram."""
        spread, low, high, _ = self.usual_for(row)
        if not spread.count:
            return say("why.usual_unknown")
        key = "usual_count" if self.is_category else "usual_single" if low == high else "usual"
        return say(f"why.{key}", low=self.show(low, trim=True), high=self.show(high, trim=True))

    # How it is written

    @property
    def title(self) -> str:
        """For an axis."""
        return (
            label("why.frequency_axis", name=self.shown_name)
            if self.is_category
            else self.shown_name
        )

    @cached_property
    def decimals(self) -> int:
        """As many as the column is written with, but no more than its spread calls for."""
        trusted = self.basis == "table" or (self.basis == "record" and len(self.known) >= 20)
        some = self.known[:2000] if trusted else np.r_[self.known[:1000], self.baseline[:1000]]
        some, spread = some[~np.isnan(some)].clip(-1e15, 1e15), self.spread
        width = spread.high - spread.low or spread.most - spread.least or 1
        most = int(np.clip(3 - np.floor(np.log10(min(width, 1e300))), 2, 290))
        return next((d for d in range(min(most, 12)) if (some.round(d) == some).all()), most)

    @cached_property
    def _is_year(self) -> bool:
        return 1000 <= self.spread.median <= 2200 and bool(
            YEAR_WORDS.intersection(words_of(self.name))
        )

    def show(self, value: float, trim: bool = False) -> str:
        """A value in the table's own units. With `trim`, without the zeros that end it."""
        if abs(value) >= 1e15 or self.decimals > 9:
            digits = f"{abs(value):.6g}"
        else:
            digits = number(abs(value), self.decimals).replace(",", "" if self._is_year else ",")
            digits = digits.rstrip("0").rstrip(".") if trim and "." in digits else digits
        prefix, suffix = self.column.unit if not self.is_category else ("", "")
        suffix = f" {suffix}" if suffix and suffix[0] not in "%°" else suffix
        return "−" * bool(value < 0 and digits.strip("0.") != "") + prefix + digits + suffix

    def show_cut(self, threshold: float) -> str:
        """Rounded up to the column's own precision, which leaves each value on its side."""
        scale = 10.0**self.decimals
        return self.show(np.ceil(threshold * scale) / scale if abs(threshold) < 1e15 else threshold)


class LogFeature(Feature):
    """The forest sees its logarithm, so that a long tail is not flagged from end to end."""

    def encode(self, values: Floats, rows: Rows) -> Floats:
        return self.spread.logarithm(super().encode(values, rows))

    def decode(self, seen: float, row: int) -> float:
        return self.spread.from_logarithm(seen)

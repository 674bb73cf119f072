"""Two columns that move together, and the rows in which they do not.

Each cut looks at one column, so the trees are slow to notice two ordinary values that do not fit.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from iforest.utils.arrays import Bools, Floats, Ints
from iforest_lab.findings.features import Feature, far
from iforest_lab.findings.features.peers import PeerFeature
from iforest_lab.findings.features.spread import Spread, ascending

_LEAST_ROWS, _MOST_ROWS = 30, 20_000  # training rows to learn from
_LEAST_CORRELATION, _PARTNERS = 0.8, 2


class Pair(NamedTuple):
    """A straight line that predicts one feature from its partner, and the misses that are far."""

    place: int
    partner: int
    slope: float
    limits: far.FarLimits


class Pairs:
    """It needs the training rows themselves, so it knows nothing if there is only a model."""

    def __init__(self, features: list[Feature]) -> None:
        self._features = features
        self.places = [
            j
            for j, feature in enumerate(features)
            if feature.is_editable
            and feature.basis != "record"
            and not isinstance(feature, PeerFeature)
            and feature.spread.count >= _LEAST_ROWS
            and 0 < feature.spread.high - feature.spread.low < 1e300
        ]
        n = len(features[self.places[0]].baseline) if self.places else 0
        self._rows = np.arange(0, n, n // min(_MOST_ROWS, 2_000_000 // len(features)) + 1)
        self._orders: dict[int, Ints] = {}

    @cached_property
    def close(self) -> list[Pair]:
        """Each feature with the one or two that predict it well."""
        if len(self.places) < 2:
            return []
        table = np.column_stack([self._straight(j, self._training(j)) for j in self.places])
        # Far-out values are pulled in, and a gap counts as the median.
        with np.errstate(invalid="ignore", divide="ignore"):
            correlation = np.atleast_2d(np.corrcoef(np.nan_to_num(table).clip(-1, 1).T))
        closeness = np.nan_to_num(np.abs(correlation))
        np.fill_diagonal(closeness, 0)
        pairs = (
            self._fit(self.places[a], self.places[b], table[:, a], table[:, b])
            for a, row in enumerate(closeness)
            for b in np.argsort(-row)[:_PARTNERS]
            if row[b] >= _LEAST_CORRELATION
        )
        return list(filter(None, pairs))

    def excess(self, pair: Pair, values: Floats, partners: Floats) -> Floats:
        """Above 0 for each row whose two values are not far out alone, but are together."""
        y, x = self._straight(pair.place, values), self._straight(pair.partner, partners)
        excess = pair.limits.excess(np.where(_ordinary(x, y), y - pair.slope * x, np.nan))
        # The line may not fit everywhere, so the rows with a like partner have the last word.
        for i in np.flatnonzero(excess):
            usual = self.given(pair.place, pair.partner, partners[i], row=-1)
            one_step = 10.0 ** -self._features[pair.place].decimals
            excess[i] *= not usual.low - one_step <= values[i] <= usual.high + one_step
        return excess

    def given(self, j: int, partner: int, value: float, row: int) -> Spread:
        """Feature j among the other training rows whose partner is nearest to this value."""
        if partner not in self._orders:
            known = self._rows[~np.isnan(self._training(partner))]
            self._orders[partner] = known[self._features[partner].baseline[known].argsort()]
        rows = self._orders[partner]
        if self._features[j].basis == "table":
            rows = rows[rows != row]
        values = self._features[partner].baseline[rows]
        size = int(np.clip(len(rows) // 15, 8, 200))
        start, stop = int((values < value).sum()), int((values <= value).sum())
        if stop - start < size:
            around = np.arange(max(start - size, 0), min(stop + size, len(rows)))
            nearest = rows[around[abs(values[around] - value).argsort(kind="stable")[:size]]]
        else:
            nearest = rows[start:stop]
        in_order = ascending(self._features[j].baseline[nearest])
        limits = far.within_own(in_order)
        return Spread(in_order, (limits.low, limits.high))

    def _training(self, j: int) -> Floats:
        return self._features[j].baseline[self._rows]

    def _straight(self, j: int, values: Floats) -> Floats:
        """From the median, in usual widths, and on a log scale if the tail is long."""
        spread = self._features[j].spread
        marks = np.array([spread.low, spread.median, spread.high])
        if spread.has_long_tail:
            values, marks = spread.logarithm(values), spread.logarithm(marks)
        with np.errstate(over="ignore"):
            straight: Floats = (values - marks[1]) / (marks[2] - marks[0])
        return straight.clip(-1e6, 1e6)

    def _fit(self, j: int, partner: int, y: Floats, x: Floats) -> Pair | None:
        ordinary = _ordinary(x, y)
        x, y = x[ordinary], y[ordinary]
        if len(x) < _LEAST_ROWS:
            return None
        kept = np.ones(len(x), dtype=bool)
        for _ in range(3):  # Broken pairs must not tilt the line, so the worst misses are left out.
            centred = x[kept] - x[kept].mean()
            slope = float(centred @ y[kept] / (centred @ centred or 1))
            misses = y - slope * x
            distances = abs(misses - np.median(misses))
            kept = distances <= np.quantile(distances, 0.95)
        misses.sort()
        is_own = self._features[j].basis == "table"
        low, middle, high = far.within_own(misses, 5) if is_own else far.beyond_reference(misses)
        # In columns that agree to the last digit, a slip of rounding is not worth a flag.
        limits = far.FarLimits(min(low, middle - 0.1), middle, max(high, middle + 0.1))
        return Pair(j, partner, slope, limits)


def _ordinary(x: Floats, y: Floats) -> Bools:
    return (abs(x) <= 1) & (abs(y) <= 1)

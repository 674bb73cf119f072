"""A quantity that is judged within each row's group, such as a salary within a rank."""

import numpy as np

from iforest.flagging import near_range
from iforest.utils.arrays import Floats, Ints
from iforest.utils.progress import Steps
from iforest_lab.findings.features.far import times_too_far
from iforest_lab.findings.features.quantity import FEW_ROWS, Baseline, Feature, Rows, Usual
from iforest_lab.findings.features.spread import Spread, ascending
from iforest_lab.messages import say
from iforest_lab.tables.column import Column

LEAST_PEERS = 8  # The rows of a smaller group are compared with all rows.
_BORROWED_ROWS = 5  # A group's width is blended with the common one, as if from this many rows.


class Groups:
    """Each row's group, as a number. Group 0 holds the rows that have no value."""

    def __init__(self, column: Column, reference: Column | None) -> None:
        self.column = column
        numbers: dict[str | None, int] = {None: 0}

        def numbered(column: Column) -> Ints:
            return column.keys.each(lambda key: numbers.setdefault(key, len(numbers)))

        self.of_rows = numbered(column)
        self.of_training_rows = numbered(reference) if reference else self.of_rows
        self.count = len(numbers)
        self.is_large = np.bincount(self.of_training_rows, minlength=self.count) >= LEAST_PEERS
        self.is_large[0] = False

    @property
    def rows_without_peers(self) -> int:
        return int((~self.is_large[self.of_rows]).sum())


class PeerFeature(Feature):
    """The forest sees how far a value is from its group's median, in widths of that group.

    Widths of long-tailed amounts differ by orders of size, so those are measured on a log scale.
    """

    gap_note = "peers"

    def __init__(
        self, index: int, column: Column, baseline: Baseline, groups: Groups, log: bool
    ) -> None:
        super().__init__(index, column, baseline)
        self.groups, self._log = groups, log or self.spread.has_long_tail
        known = ~np.isnan(self.baseline)
        values, group = self.baseline[known], groups.of_training_rows[known]
        self._by_group = values[np.lexsort((values, group))]
        self._size = np.bincount(group, minlength=groups.count)
        self._start = self._size.cumsum() - self._size
        self._has_peers = groups.is_large & (self._size >= LEAST_PEERS)
        self._measure_groups()
        common = baseline.limits(self._distances())
        self._lowest, self._highest = np.full((groups.count, 2), (common.low, common.high)).T

    def _measure_groups(self) -> None:
        """A row that has no peers gets the measures of all rows."""
        spread, large = self.spread, np.flatnonzero(self._has_peers)
        marks = np.tile([[spread.low], [spread.median], [spread.high]], self.groups.count)
        if spread.low == spread.high:
            marks[0], marks[2] = spread.least, spread.most
        start, size = self._start[large], self._size[large]
        trim = np.maximum((size - 1) // 10, 1)  # so that several faults do not widen it
        low, below, above, high = self._by_group[
            start + np.array([trim, (size - 1) // 2, size // 2, size - 1 - trim])
        ]
        marks[:, large] = low, below / 2 + above / 2, high
        self._unit = np.maximum(abs(marks[1]) / 3, spread.smallest_size)

        low, self._middle, high = self._scaled(marks, np.arange(self.groups.count))
        self._width = np.where(high > low, high - low, 1)
        if len(large):  # A group's own width is unsure if it is small, and zero if values repeat.
            own, trust = (high - low)[large], size / (size + _BORROWED_ROWS)
            common = np.median(np.repeat(own, size)) or self._width[0] / 10
            self._width[large] = np.maximum(own, common / 20) ** trust * common ** (1 - trust)

    def settle_limits(self) -> Steps[None]:
        """Some groups have longer tails than others, so a tidy group gets closer limits of its own.

        They still lie in the outer 1% of all distances, or thousands of groups would flag too many.
        """
        distances = self._distances()
        outer = len(distances) // 100 + 1
        for group in np.flatnonzero(self._has_peers):
            own = self._distance(self._values_of(group), group)
            low, high = near_range(own, least_sd=5)
            if self.basis != "table":  # No value of the reference is far.
                low, high = min(low, own[0]), max(high, own[-1])
            self._lowest[group] = max(self._lowest[group], min(low, distances[outer], -0.5))
            self._highest[group] = min(self._highest[group], max(high, distances[-1 - outer], 0.5))
            yield group / self.groups.count

    def _distances(self) -> Floats:
        return ascending(self.training_values[~np.isnan(self.baseline)])

    def _values_of(self, group: np.intp) -> Floats:
        return self._by_group[self._start[group] :][: self._size[group]]

    def _scaled(self, values: Floats, group: Ints | np.intp) -> Floats:
        """The arcsinh is a log scale that also has a place for a refund or for zero."""
        if not self._log:
            return values / 8  # so that no difference overflows
        with np.errstate(over="ignore"):
            logs: Floats = np.arcsinh(np.clip(values / self._unit[group], -1e300, 1e300))
        return logs

    def _distance(self, values: Floats, group: Ints | np.intp) -> Floats:
        with np.errstate(over="ignore"):
            distance = (self._scaled(values, group) - self._middle[group]) / self._width[group]
        finite: Floats = np.nan_to_num(distance)
        return finite

    @property
    def training_values(self) -> Floats:
        return self._distance(self.baseline, self.groups.of_training_rows)

    def encode(self, values: Floats, rows: Rows) -> Floats:
        return self._distance(values, self.groups.of_rows[rows])

    def decode(self, seen: float, row: int) -> float:
        group = self.groups.of_rows[row]
        scaled = float(self._middle[group] + seen * self._width[group])
        if not self._log:
            return 8 * scaled
        return float(np.sinh(np.clip(scaled, -690, 690))) * float(self._unit[group])

    def excess(self, values: Floats, rows: Rows) -> Floats:
        distance, group = self.encode(values, rows), self.groups.of_rows[rows]
        return times_too_far(distance, self._lowest[group], 0, self._highest[group])

    def has_peers(self, row: int) -> bool:
        return bool(self._has_peers[self.groups.of_rows[row]])

    def usual_for(self, row: int) -> Usual:
        if not self.has_peers(row):
            return super().usual_for(row)
        group, by = self.groups.of_rows[row], self.groups.column
        peers = self._values_of(group)
        if self.basis == "table" and len(peers) <= FEW_ROWS and not self.missing[row]:
            peers = np.delete(peers, peers.searchsorted(self.known[row]))
        low, high = (self.decode(end, row) for end in (self._lowest[group], self._highest[group]))
        rows = say(
            "rows.peers",
            rows=say(f"rows.{self.basis}"),
            name=by.shown_name,
            value=by.cells[row][:80],
        )
        return self.usual_in(Spread(peers, (low, high)), rows)

"""A scored category. Only a rare value can set a row apart."""

import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.findings.features import far
from iforest_lab.findings.features.quantity import Baseline, Feature, Rows
from iforest_lab.findings.features.spread import ascending
from iforest_lab.tables.column import Column

RARE_SHARE = 0.05  # A value is rare if at most this share of rows have one that is as rare.


class Category(Feature):
    """Its numbers are counts: how many training rows share each row's value.

    Trees isolate the highest count as readily as the lowest. So they are given a rarity instead,
    which is 0 for every value that is not rare.
    """

    is_category, is_editable, gap_note = True, False, "common"

    def __init__(self, index: int, column: Column, reference: Column | None) -> None:
        self._counts = (reference or column).keys.counts
        baseline = Baseline("reference", self._counted(reference)) if reference else Baseline()
        super().__init__(index, column, baseline)
        self._in_order = ascending(self.baseline)
        if reference is None:
            self._rarity_limits = far.within_own(ascending(self.values))

    def _read(self) -> Floats:
        return self._counted(self.column)

    def _counted(self, column: Column) -> Floats:
        counts = self._counts
        return column.keys.each(lambda key: np.nan if key is None else float(counts.get(key, 0)))

    def encode(self, values: Floats, rows: Rows) -> Floats:
        n = max(len(self._in_order), 1)
        # A value that is new is about as likely as all those that were seen just once.
        as_rare = self._in_order.searchsorted(np.maximum(values, 1), "right").clip(0.5)
        times = max(RARE_SHARE * n, 1) / as_rare
        return np.where((times >= 1) & ~np.isnan(values), 1 + np.log(times), 0.0)

    def decode(self, seen: float, row: int) -> None:
        return None

    def excess(self, values: Floats, rows: Rows) -> Floats:
        if self.basis == "table":
            return self._rarity_limits.excess(self.encode(values, rows))
        new_is_rare = self._in_order.searchsorted(1, "right") < 0.01 * len(self._in_order)
        return ((values == 0) & new_is_rare).astype(float)

    def can_be_reason(self, value: float, row: int) -> bool:
        return bool(self.encode(np.array([value]), slice(None))[0] > 0)

"""One row's score, accounted for column by column."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from iforest.arrays import Bools, Floats
from iforest_lab.findings.scoring import Findings
from iforest_lab.text import say


class Bar(NamedTuple):
    """One step of the waterfall, from one mean depth to the next."""

    place: int | None  # among the scored columns; None for all the remaining ones together
    start: float
    stop: float


@dataclass(frozen=True, eq=False)
class Account:
    """`x` is the row as it was scored, or as the user has edited it."""

    found: Findings
    row: int
    x: Floats
    missing: Bools
    credit: Floats

    @property
    def depth(self) -> float:
        """E[h]."""
        return float(self.found.forest.typical_path_length - self.credit.sum())

    @property
    def score(self) -> float:
        """The ranking's own number, unless the row has been edited."""
        if np.array_equal(self.x, self.found.X[self.row]):
            return float(self.found.scores[self.row])
        return float(np.exp2(-self.depth / self.found.forest.typical_path_length))

    @property
    def rank(self) -> int:
        """Among the other rows."""
        return int(
            self.found.rank_of(np.array(self.score)) - (self.found.scores[self.row] > self.score)
        )

    @property
    def typical_depth(self) -> float:
        """E[h] of a typical row."""
        return float(self.found.forest.typical_path_length - self.found.typical_credit.sum())

    @cached_property
    def saved(self) -> Floats:
        """The cuts that each column saves this row, beyond what it saves a typical one."""
        return self.credit - self.found.typical_credit

    @cached_property
    def ranked(self) -> list[int]:
        """The columns from most to least saved. One whose value is missing is never a reason."""
        return [int(j) for j in np.lexsort((-self.saved, self.missing))]

    def leading(self, count: int) -> list[int]:
        """The first of those. A single one that would be left over is included too."""
        return self.ranked[: count + (len(self.ranked) == count + 1)]

    def waterfall(self, shown: list[int]) -> list[Bar]:
        """From the typical row to this one, through these columns and then the rest."""
        stops = self.typical_depth - np.r_[0, self.saved[shown].cumsum()]
        bars = list(map(Bar, shown, stops, stops[1:]))
        return bars + [Bar(None, stops[-1], self.depth)] * (len(shown) < len(self.x))

    @property
    def sentence(self) -> Markup:
        """Why it scores as it does, in the table's own units."""
        reasons = [j for j in self.ranked[:3] if not self.missing[j] and self.saved[j] > 0]
        if not reasons:
            return say("why.nothing")
        strong = [j for j in reasons if self.saved[j] >= 0.4 * self.saved[reasons[0]]]
        features = self.found.features
        if [self._is_usual(j) and not features[j].by_frequency for j in strong[:2]] == [True, True]:
            first, second = (self._values(j) for j in strong[:2])
            return say("why.together", **first, other=second["name"], other_value=second["value"])
        told = [strong[0], *(j for j in strong[1:] if not self._is_usual(j))][:2]
        return Markup(" ").join(map(self._clause, told))

    def _is_usual(self, j: int) -> bool:
        low, high = self.found.features[j].usual
        return bool(low <= self.x[j] <= high)

    def _values(self, j: int) -> dict[str, object]:
        return {"name": self.found.features[j].name, "value": self.value(j)}

    def value(self, j: int) -> str:
        """As it is spoken of."""
        feature = self.found.features[j]
        return (
            f"“{feature.column.cells[self.row]}”"
            if feature.by_frequency
            else feature.show(self.x[j])
        )

    def _clause(self, j: int) -> Markup:
        feature, values = self.found.features[j], self._values(j)
        if feature.by_frequency:
            return say(
                "why.category", **values, count=int(self.x[j]), rows=f"{len(self.found.X):,}"
            )
        low, high = (feature.show(end, trim=True) for end in feature.usual)
        key = "why.inside" if self._is_usual(j) else "why.single" if low == high else "why.outside"
        return say(key, **values, low=low, high=high)

"""One row's score, explained column by column."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from iforest import scoring
from iforest.utils.arrays import Bools, Floats
from iforest_lab.findings.ranking import Ranking
from iforest_lab.messages import number, say, trimmed


class Bar(NamedTuple):
    """One step of the waterfall, from one mean depth to the next."""

    place: int | None  # among the scored columns; None for all the remaining ones together
    start: float
    stop: float


@dataclass(frozen=True, eq=False)
class Explanation:
    """`x` is the row as it was scored, or as the user has edited it."""

    ranking: Ranking
    row: int
    x: Floats
    missing: Bools
    attribution: Floats

    @property
    def row_number(self) -> int:
        """As people count rows, from 1."""
        return self.row + 1

    @property
    def depth(self) -> float:
        """E[h]."""
        return float(self.ranking.forest.typical_path_length - self.attribution.sum())

    @property
    def score(self) -> float:
        """The ranking's own number, unless the row has been edited."""
        if np.array_equal(self.x, self.ranking.X[self.row]):
            return float(self.ranking.scores[self.row])
        return float(scoring.score(self.depth, self.ranking.forest.typical_path_length))

    @property
    def rank(self) -> int:
        """Among the other rows."""
        return int(
            self.ranking.rank_of(np.array(self.score))
            - (self.ranking.scores[self.row] > self.score)
        )

    @property
    def typical_depth(self) -> float:
        """E[h] of a typical row."""
        return float(
            self.ranking.forest.typical_path_length - self.ranking.typical_attribution.sum()
        )

    @cached_property
    def saved(self) -> Floats:
        """The cuts that each column saves this row, beyond what it saves a typical one."""
        return self.attribution - self.ranking.typical_attribution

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
        bars = list(map(Bar, shown, stops[:-1], stops[1:], strict=True))
        return bars + [Bar(None, stops[-1], self.depth)] * (len(shown) < len(self.x))

    @property
    def sentence(self) -> Markup:
        """Why it scores as it does, in the table's own units."""
        reasons = [j for j in self.ranked[:3] if not self.missing[j] and self.saved[j] > 0]
        if not reasons:
            return say("why.nothing")
        strong = [j for j in reasons if self.saved[j] >= 0.4 * self.saved[reasons[0]]]
        features = self.ranking.features
        if [self._is_usual(j) and not features[j].by_frequency for j in strong[:2]] == [True, True]:
            first, second = (self._values(j) for j in strong[:2])
            return say("why.together", **first, other=second["name"], other_value=second["value"])
        told = [strong[0], *(j for j in strong[1:] if not self._is_usual(j))][:2]
        return Markup(" ").join(map(self._clause, told))

    @property
    def formula(self) -> Markup:
        """From its depth to its score, with the numbers filled in."""
        forest = self.ranking.forest
        return say(
            "why.to_score",
            depth=number(self.depth),
            typical=number(forest.typical_path_length),
            score=number(self.score),
            psi=trimmed(forest.psi),
        )

    def _is_usual(self, j: int) -> bool:
        low, high = self.ranking.features[j].usual
        return bool(low <= self.x[j] <= high)

    def _values(self, j: int) -> dict[str, object]:
        return {"name": self.ranking.features[j].name, "value": self.value(j)}

    def value(self, j: int) -> str:
        """As it is spoken of."""
        feature = self.ranking.features[j]
        return (
            f"“{feature.column.cells[self.row]}”"
            if feature.by_frequency
            else feature.show(self.x[j])
        )

    def _clause(self, j: int) -> Markup:
        feature, values = self.ranking.features[j], self._values(j)
        if feature.by_frequency:
            return say(
                "why.category", **values, count=int(self.x[j]), rows=f"{len(self.ranking.X):,}"
            )
        low, high = (feature.show(end, trim=True) for end in feature.usual)
        key = "why.inside" if self._is_usual(j) else "why.single" if low == high else "why.outside"
        return say(key, **values, low=low, high=high)

"""One row's score, explained column by column."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from iforest import scoring
from iforest.utils.arrays import Bools, Floats, Ints
from iforest_lab.findings.features.peers import PeerFeature
from iforest_lab.findings.ranking import Ranking, check
from iforest_lab.messages import number, say, with_enough_decimals

_ROWS_AT_ONCE = 200


class Bar(NamedTuple):
    """One step of the waterfall, from one mean depth to the next."""

    place: int | None  # among the features; None for all the remaining ones together
    start: float
    stop: float


@dataclass(frozen=True, eq=False)
class Explanation:
    """Of a row as it was scored, or as the user has edited it. Arrays have an entry a feature."""

    ranking: Ranking
    row: int
    x: Floats  # in the features' own units, with NaN for a gap
    seen: Floats  # the same as the forest sees it
    saved: Floats  # the cuts that each feature saves it, beyond what it saves a typical row
    far: Floats
    unpaired: Floats
    is_edited: bool  # so that the forest sees it differently

    @property
    def row_number(self) -> int:
        """As people count rows, from 1."""
        return self.row + 1

    @property
    def missing(self) -> Bools:
        return np.isnan(self.x)

    @property
    def excess(self) -> float:
        """Above 0 if a check has found the row."""
        return float(max(self.far.max(), self.unpaired.max()))

    @property
    def typical_depth(self) -> float:
        """E[h] of a typical row."""
        ranking = self.ranking
        return float(ranking.forest.typical_path_length - ranking.typical_attribution.sum())

    @property
    def depth(self) -> float:
        """E[h]."""
        return self.typical_depth - float(self.saved.sum())

    @property
    def score(self) -> float:
        """The ranking's own number, unless the row has been edited."""
        if not self.is_edited:
            return float(self.ranking.scores[self.row])
        return float(scoring.score(self.depth, self.ranking.forest.typical_path_length))

    @cached_property
    def ranked(self) -> list[int]:
        """The features: those with a far-out value first, then by the cuts that they save."""
        last = [not self._may_tell(j) for j in range(len(self.x))]
        # The two of a pair miss each other about equally, so the trees say which is the odder.
        unpaired = self.unpaired > 0.6 * self.unpaired.max()
        return [int(j) for j in np.lexsort((-self.saved, last, ~unpaired, -self.far))]

    @cached_property
    def reasons(self) -> list[int]:
        """Up to three features that do set the row apart. The first is the main reason."""
        return [
            j
            for j in self.ranked[:3]
            if self.far[j] or self.unpaired[j] or (self.saved[j] > 1e-9 and self._may_tell(j))
        ]

    @property
    def column(self) -> str | None:
        """The name of the main reason, if anything sets the row apart."""
        return self.ranking.features[self.reasons[0]].name if self.reasons else None

    @property
    def compared_with(self) -> str:
        """Its "peers", or else the case's basis."""
        features = self.ranking.features
        has_peers = any(isinstance(f, PeerFeature) and f.has_peers(self.row) for f in features)
        return "peers" if has_peers else self.ranking.case.basis

    @property
    def two_to_plot(self) -> list[int]:
        """The main feature, with the one that it usually goes with if it does not fit that."""
        known = [j for j in self.ranked if not self.missing[j]]
        pairs = (p for p in self.ranking.pairs.close if p.place in known[:1] and p.partner in known)
        pair = next(pairs, None) if self.unpaired[known[:1]].any() else None
        return [pair.place, pair.partner] if pair else known[:2]

    def _may_tell(self, j: int) -> bool:
        """A gap that was filled with the median is no reason, nor is a common category."""
        feature = self.ranking.features[j]
        if feature.is_category or np.isnan(self.x[j]):
            return feature.can_be_reason(float(self.x[j]), self.row)
        return True

    def leading(self, count: int) -> list[int]:
        """The first features. A single one that would be left over is included too."""
        return self.ranked[: count + (len(self.ranked) == count + 1)]

    def waterfall(self, shown: list[int]) -> list[Bar]:
        """From the typical row to this one, through these features and then the rest."""
        stops = self.typical_depth - np.r_[0, self.saved[shown].cumsum()]
        bars = list(map(Bar, shown, stops[:-1], stops[1:], strict=True))
        return bars + [Bar(None, stops[-1], self.depth)] * (len(shown) < len(self.x))

    @property
    def formula(self) -> Markup:
        """From its depth to its score, with the numbers filled in."""
        forest = self.ranking.forest
        depth, average = with_enough_decimals(scoring.score, self.depth, forest.typical_path_length)
        return say("why.to_score", depth=depth, typical=average, score=number(self.score))

    def value(self, j: int) -> str:
        """As it is spoken of."""
        feature = self.ranking.features[j]
        if feature.is_category:
            return f"“{feature.column.cells[self.row][:200]}”"
        return feature.show(self.x[j])


def explain_rows(
    ranking: Ranking, rows: Ints, edits: Mapping[int, float] | None = None
) -> Iterator[Explanation]:
    """Why these rows score as they do, or would with other values for some features."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        yield from _explain_together(ranking, rows[start : start + _ROWS_AT_ONCE], edits or {})


def _explain_together(
    ranking: Ranking, rows: Ints, edits: Mapping[int, float]
) -> Iterator[Explanation]:
    features, real = ranking.features, ranking.seen(rows)
    seen = real.copy()
    x = np.column_stack([feature.known[rows] for feature in features])
    for j, value in edits.items():
        x[:, j] = value
        seen[:, ranking.places_of(j)] = features[j].encode(x[:, j], rows).reshape(len(rows), -1)
    saved = ranking.saved(ranking.forest.explain(seen))
    found = check(ranking.case, features, ranking.pairs, x, rows)
    is_edited = ~np.isclose(seen, real, 0, 0, equal_nan=True).all(axis=1)
    for row, *parts in zip(rows.tolist(), x, seen, saved, *found, is_edited, strict=True):
        yield Explanation(ranking, row, *parts)

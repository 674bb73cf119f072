"""Scoring a table once. Moving the line or choosing a row only reads the result."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from iforest import IsolationForest, far_values
from iforest.scoring import score
from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.progress import Steps
from iforest_lab.findings.case import Case
from iforest_lab.findings.features import Feature
from iforest_lab.tables.table import Table

FORESTS = 10


@dataclass(frozen=True, eq=False)
class Ranking:
    """The trees also count as ten smaller forests, to tell how sure a flag is."""

    case: Case
    features: list[Feature]
    X: Floats
    forest: IsolationForest
    scores: Floats
    scores_by_forest: Floats  # forests x rows
    far: Bools  # rows x features: values far outside their column
    order: Ints  # rows from the highest score down
    typical_attribution: Floats  # the mean over the middle half of the ranking

    @property
    def table(self) -> Table:
        return self.case.table

    @cached_property
    def _descending(self) -> Floats:
        return -self.scores[self.order]

    def rank_of(self, scores: Floats) -> Ints:
        """One more than the number of rows that score higher, so ties share a rank."""
        return self._descending.searchsorted(-scores) + 1

    @cached_property
    def ranks(self) -> Ints:
        ranks = np.empty_like(self.order)
        ranks[self.order] = self.rank_of(self.scores[self.order])
        return ranks

    @cached_property
    def far_rows(self) -> Ints:
        """Those that the trees rank lowest come first, as they are the easiest to overlook."""
        rows = np.flatnonzero(self.far.any(axis=1))
        return rows[self.scores[rows].argsort(kind="stable")]

    @cached_property
    def noted(self) -> Bools:
        """The rows that have a missing or far value, or too many cells."""
        noted = np.zeros(len(self.X), dtype=bool)
        noted[self.far_rows] = noted[self.table.too_long] = True
        for feature in self.features:
            noted |= feature.missing
        return noted


def rank_rows(case: Case, scored: tuple[int, ...], seed: int, trees: int) -> Steps[Ranking]:
    """Fit a forest on these columns, unless the user brought one, and score every row."""
    table = case.table
    features, X = [], np.empty((len(table), len(scored)))
    far = np.zeros(X.shape, dtype=bool)
    for j, index in enumerate(scored):
        features.append(feature := Feature(index, table.columns[index]))
        X[:, j] = values = feature.values
        if not feature.by_frequency and (~feature.missing).sum() >= 2:
            far[~feature.missing, j] = far_values(values[~feature.missing]).ravel()
        yield 0.1 * j / len(scored)

    forest = case.model or IsolationForest(trees, random_state=seed).fit(X)
    parts = forest.split(min(FORESTS, forest.n_estimators))
    depths = np.empty((len(parts), len(X)))
    step = int(np.clip(4e6 / (parts[0].n_estimators + len(scored)), 1000, 40_000))
    for i, part in enumerate(parts):
        for start in range(0, len(X), step):
            yield 0.1 + 0.9 * (i + start / len(X)) / len(parts)
            depths[i, start : start + step] = part.path_length(X[start : start + step])

    typical = forest.typical_path_length
    weights = [part.n_estimators for part in parts]
    # Averaging the distance from c(psi) scores identical rows exactly 0.5.
    scores = score(typical + np.average(depths - typical, axis=0, weights=weights), typical)
    yield 1
    order = np.argsort(-scores, kind="stable")
    middle = order[np.linspace(len(X) // 4, len(X) * 3 // 4, min(len(X), 200)).astype(int)]
    yield 1
    attribution = forest.explain(X[middle]).mean(axis=0)
    return Ranking(
        case, features, X, forest, scores, score(depths, typical), far, order, attribution
    )

"""Scoring a table once. Moving the line or choosing a row only reads the result."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from iforest import IsolationForest, training_data
from iforest.scoring import score
from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.progress import Steps, part
from iforest_lab.findings import threshold
from iforest_lab.findings.case import Case
from iforest_lab.findings.features import Feature
from iforest_lab.findings.features.building import build_features
from iforest_lab.findings.features.quantity import Rows
from iforest_lab.findings.options import Scoring
from iforest_lab.findings.pairs import Pairs
from iforest_lab.tables.table import Table

FORESTS = 10
_CELLS_AT_ONCE = 500_000


class Excess(NamedTuple):
    """What the two checks beside the trees find, as rows x features. Above 0 is a finding."""

    far: Floats  # the value is far out
    unpaired: Floats  # it does not fit a column that it usually goes with


class Order:
    """Rows from the highest priority down."""

    def __init__(self, priority: Floats) -> None:
        self.priority = priority
        self.rows: Ints = np.argsort(-priority, kind="stable")
        self._descending = -priority[self.rows]

    def rank_of(self, priority: Floats) -> Ints:
        """One more than the number of rows that are higher, so ties share a rank."""
        return self._descending.searchsorted(-priority) + 1

    @cached_property
    def ranks(self) -> Ints:
        ranks = np.empty_like(self.rows)
        ranks[self.rows] = self.rank_of(self.priority[self.rows])
        return ranks


@dataclass(frozen=True, eq=False)
class Ranking:
    """The trees also count as ten smaller forests, to tell how sure a flag is."""

    case: Case
    features: list[Feature]
    pairs: Pairs
    X: Floats  # as the forest sees it
    forest: IsolationForest
    scores: Floats
    scores_by_forest: Floats  # forests x rows
    reference_scores: Floats | None
    far: Bools  # rows x features
    excess: Floats  # each row's greatest, of either check
    furthest: Ints  # the feature that has it
    typical_attribution: Floats  # for each of the forest's columns

    @property
    def table(self) -> Table:
        return self.case.table

    @cached_property
    def by_score(self) -> Order:
        return Order(self.scores)

    @cached_property
    def far_first(self) -> Order:
        return Order(far_first(self.scores, self.excess)) if self.excess.any() else self.by_score

    @cached_property
    def far_rows(self) -> Ints:
        """Those that a check has found, the furthest out first."""
        return self.far_first.rows[: np.count_nonzero(self.excess)]

    @cached_property
    def noted(self) -> Bools:
        """The rows that a check has found, or that have a gap or too many cells."""
        noted: Bools = self.excess > 0
        noted[self.table.too_long] = True
        for feature in self.features:
            noted |= feature.missing
        return noted

    @cached_property
    def usual_line(self) -> tuple[str, float]:
        """Where the line comes from when the user has not chosen one, and its score."""
        if (model := self.case.model) and model.line is not None:
            return "model", model.line
        if (scores := self.reference_scores) is not None:
            return "reference", threshold.line_above(scores, threshold.ONE_REFERENCE_ROW_IN)
        # Columns that move together, or not at all, make a table narrower than it looks.
        twins = {max(pair.place, pair.partner) for pair in self.pairs.close}
        varied = sum(f.spread.low < f.spread.high for f in self.features) - len(twins)
        line = threshold.line_of_noise(max(len(self.X), 2), varied, self.forest.n_estimators)
        return "noise" if line > threshold.STANDS_OUT else "paper", line

    def places_of(self, j: int) -> list[int]:
        """The forest's columns that come from this feature."""
        return list(self.case.model.inputs[j].places) if self.case.model else [j]

    @cached_property
    def feature_at(self) -> Ints:
        """The feature that each of the forest's columns comes from."""
        feature_at = np.empty(self.X.shape[1], dtype=np.intp)
        for j in range(len(self.features)):
            feature_at[self.places_of(j)] = j
        return feature_at

    def saved(self, attribution: Floats) -> Floats:
        """The cuts that each feature saves each row, beyond what it saves a typical one."""
        saved = np.zeros((len(attribution), len(self.features)))
        np.add.at(saved.T, self.feature_at, (attribution - self.typical_attribution).T)
        return saved


def far_first(scores: Floats, excess: Floats) -> Floats:
    """A priority that puts the rows that a check has found above every score."""
    return np.where(excess > 0, 2 + np.log(excess.clip(1)) + scores / 1000, scores)


def check(case: Case, features: list[Feature], pairs: Pairs, values: Floats, rows: Rows) -> Excess:
    """`values` are those of these rows, in each feature's own units."""
    far = np.column_stack([f.excess(own, rows) for f, own in zip(features, values.T, strict=True)])
    unpaired = np.zeros(far.shape)
    for pair in [] if case.model else pairs.close:  # The user's own model flags as it was made to.
        unpaired[:, pair.place] += pairs.excess(
            pair, values[:, pair.place], values[:, pair.partner]
        )
    return Excess(far, unpaired)


def rank_rows(case: Case, scoring: Scoring) -> Steps[Ranking]:
    """Fit a forest, unless the user brought one, and score and check every row."""
    features: list[Feature] = []
    for feature in build_features(case, scoring):
        features.append(feature)
        yield 0.05 * min(len(features) / max(len(scoring.scales), 1), 1)
    pairs = Pairs(features)
    checked = yield from part(_check_all(case, features, pairs), 0.05, 0.1)

    X, reference_X = _as_seen(case, features)
    training = X if reference_X is None else reference_X
    model = case.model
    forest = model.forest if model else IsolationForest(scoring.trees, random_state=scoring.seed)
    if not model:
        forest.fit(training)
    share = 0.9 * len(X) / (len(X) + (0 if reference_X is None else len(reference_X)))
    scores, by_forest = yield from part(_score(forest, X), 0.1, 0.1 + share)
    if model and model.line is not None:  # At the line, the last bit of a sum decides.
        at_line = abs(scores - model.line) < 1e-9
        scores[at_line] = forest.anomaly_score(X[at_line]) if at_line.any() else 0
    reference_scores = None
    if reference_X is not None:
        reference_scores, _ = yield from part(_score(forest, reference_X), 0.1 + share, 1)

    yield 1
    if case.basis == "record":
        typical = training_data.mean_attribution(forest)
    else:
        typical = _of_middle_half(forest, training, scores if training is X else reference_scores)
    return Ranking(
        case, features, pairs, X, forest, scores, by_forest, reference_scores, *checked, typical
    )


def _as_seen(case: Case, features: list[Feature]) -> tuple[Floats, Floats | None]:
    """The table and any reference, as the forest takes them."""
    if case.model and case.model.X is not None:
        return case.model.X, case.model.reference_X
    X = np.empty((len(case.table), len(features)))
    for j, feature in enumerate(features):
        X[:, j] = feature.values
    return X, np.column_stack([f.training_values for f in features]) if case.reference else None


def _check_all(
    case: Case, features: list[Feature], pairs: Pairs
) -> Steps[tuple[Bools, Floats, Ints]]:
    n, step = len(case.table), _CELLS_AT_ONCE // len(features) + 1
    far, excess = np.empty((n, len(features)), dtype=bool), np.empty(n)
    furthest = np.empty(n, dtype=np.intp)
    for start in range(0, n, step):
        yield start / n
        rows = slice(start, start + step)
        found = check(case, features, pairs, np.array([f.known[rows] for f in features]).T, rows)
        either = np.maximum(*found)
        far[rows], excess[rows], furthest[rows] = found.far > 0, either.max(1), either.argmax(1)
    return far, excess, furthest


def _score(forest: IsolationForest, X: Floats) -> Steps[tuple[Floats, Floats]]:
    """By the whole forest, and by each tenth of it."""
    parts = forest.split(min(FORESTS, forest.n_estimators))
    depths = np.empty((len(parts), len(X)))
    step = int(np.clip(16e6 / (forest.n_estimators + X.shape[1]), 1000, 48_000))
    for start in range(0, len(X), step):
        yield start / len(X)
        rows = slice(start, start + step)
        depths[:, rows] = forest.path_length_by_part(X[rows], len(parts))
    typical, weights = forest.typical_path_length, [tenth.n_estimators for tenth in parts]
    # Averaging the distance from c(psi) scores identical rows exactly 0.5.
    scores = score(typical + np.average(depths - typical, axis=0, weights=weights), typical)
    return scores, score(depths, typical, out=depths)


def _of_middle_half(forest: IsolationForest, X: Floats, scores: Floats | None) -> Floats:
    """The mean attribution of the rows that are neither the oddest nor the most ordinary."""
    assert scores is not None
    order = np.argsort(-scores, kind="stable")
    middle = order[np.linspace(len(X) // 4, len(X) * 3 // 4, min(len(X), 200)).astype(int)]
    attribution: Floats = forest.explain(X[middle]).mean(axis=0)
    return attribution

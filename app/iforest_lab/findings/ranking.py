"""Scoring a table once. Moving the line or choosing a row only reads the result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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
        ranks[self.rows] = self._descending.searchsorted(self._descending)
        ranks += 1
        return ranks


@dataclass(frozen=True, eq=False)
class Ranking:
    """The trees also count as ten smaller forests, to tell how sure a flag is."""

    case: Case
    features: list[Feature]
    pairs: Pairs
    forest: IsolationForest
    scores: Floats
    scores_by_forest: NDArray[np.float32]  # forests x rows, if votes were asked for
    reference_scores: Floats | None
    far: Bools  # rows x features
    excess: Floats  # each row's greatest, of either check
    furthest: Ints  # the feature that has it
    typical_attribution: Floats  # for each of the forest's columns

    @property
    def table(self) -> Table:
        return self.case.table

    def seen(self, rows: Rows) -> Floats:
        """These rows as the forest sees them."""
        return _seen(self.case, self.features, rows)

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
        line = threshold.line_of_noise(max(len(self.table), 2), varied, self.forest.n_estimators)
        return "noise" if line > threshold.STANDS_OUT else "paper", line

    def places_of(self, j: int) -> list[int]:
        """The forest's columns that come from this feature."""
        return list(self.case.model.inputs[j].places) if self.case.model else [j]

    @cached_property
    def feature_at(self) -> Ints:
        """The feature that each of the forest's columns comes from."""
        feature_at = np.empty(self.forest.columns.count, dtype=np.intp)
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


def rank_rows(case: Case, scoring: Scoring, with_votes: bool = True) -> Steps[Ranking]:
    """Fit a forest, unless the user brought one, and score and check every row."""
    features = yield from part(build_features(case, scoring), 0, 0.05)
    pairs = Pairs(features)
    model, n_rows, n_known = case.model, len(case.table), len(case.reference or ())
    seen, known = partial(_seen, case, features), _reference_as_seen(case, features)
    forest = model.forest if model else IsolationForest(scoring.trees, random_state=scoring.seed)
    if not model:
        forest.fit(seen(slice(None)) if known is None else known)
    checked = yield from part(_check_all(case, features, pairs), 0.05, 0.1)
    middle = 0.1 + 0.9 * n_rows / (n_rows + n_known)
    scores, by_forest = yield from part(_score(forest, seen, n_rows, with_votes), 0.1, middle)
    if model and model.line is not None:  # At the line, the last bit of a sum decides.
        at_line = np.flatnonzero(abs(scores - model.line) < 1e-9)
        scores[at_line] = forest.anomaly_score(seen(at_line)) if len(at_line) else 0
    reference_scores = None
    if known is not None:
        reference_scores, _ = yield from part(
            _score(forest, known.__getitem__, n_known, with_votes=False), middle, 1
        )

    yield 1
    if case.basis == "record":
        typical = training_data.mean_attribution(forest)
    elif known is None or reference_scores is None:
        typical = forest.explain(seen(_middle_half(scores))).mean(axis=0)
    else:
        typical = forest.explain(known[_middle_half(reference_scores)]).mean(axis=0)
    return Ranking(
        case, features, pairs, forest, scores, by_forest, reference_scores, *checked, typical
    )


def _seen(case: Case, features: list[Feature], rows: Rows) -> Floats:
    """It is worked out when it is needed, since to keep it would double a table's numbers."""
    if case.model and case.model.X is not None:
        return case.model.X[rows]
    columns = np.empty((len(features), len(features[0].known[rows])))
    for column, feature in zip(columns, features, strict=True):
        column[:] = feature.encode(feature.known[rows], rows)
    return columns.T


def _reference_as_seen(case: Case, features: list[Feature]) -> Floats | None:
    if case.model and case.model.X is not None:
        return case.model.reference_X
    return np.column_stack([f.training_values for f in features]) if case.reference else None


def _check_all(
    case: Case, features: list[Feature], pairs: Pairs
) -> Steps[tuple[Bools, Floats, Ints]]:
    n, step = len(case.table), _CELLS_AT_ONCE // len(features) + 1
    far, excess = np.empty((n, len(features)), dtype=bool), np.empty(n)
    furthest = np.empty(n, dtype=np.min_scalar_type(len(features)))
    for start in range(0, n, step):
        yield start / n
        rows = slice(start, start + step)
        found = check(case, features, pairs, np.array([f.known[rows] for f in features]).T, rows)
        either = np.maximum(*found)
        far[rows], excess[rows], furthest[rows] = found.far > 0, either.max(1), either.argmax(1)
    return far, excess, furthest


def _score(
    forest: IsolationForest, seen: Callable[[slice], Floats], n_rows: int, with_votes: bool
) -> Steps[tuple[Floats, NDArray[np.float32]]]:
    """By the whole forest, and for the votes by each tenth of it."""
    weights = [tenth.n_estimators for tenth in forest.split(min(FORESTS, forest.n_estimators))]
    scores, by_forest = (
        np.empty(n_rows),
        np.empty((len(weights) * with_votes, n_rows), dtype=np.float32),
    )
    typical = forest.typical_path_length
    step = int(np.clip(24e6 / (forest.n_estimators + forest.columns.count), 1000, 24_000))
    for start in range(0, n_rows, step):
        yield start / n_rows
        rows = slice(start, start + step)
        depths = forest.path_length_by_part(seen(rows), len(weights))
        # Averaging the distance from c(psi) scores identical rows exactly 0.5.
        distance = np.average(depths - typical, axis=0, weights=weights)
        scores[rows] = score(typical + distance, typical)
        if with_votes:
            by_forest[:, rows] = score(depths, typical, out=depths)
    return scores, by_forest


def _middle_half(scores: Floats) -> Ints:
    """Some of the rows that are neither the oddest nor the most ordinary."""
    n, order = len(scores), np.argsort(-scores, kind="stable")
    return order[np.linspace(n // 4, n * 3 // 4, min(n, 200)).astype(int)]

"""Isolation Forest (Liu, Ting and Zhou, ICDM 2008)."""

import copy
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from iforest.attribution import cuts_saved_by_column
from iforest.cuts import AXIS_PARALLEL
from iforest.engine import random_keys
from iforest.engine.blocks import equal_parts, in_blocks
from iforest.engine.growing import grow
from iforest.engine.record import Nodes
from iforest.engine.routing import Reader, leaf_reader
from iforest.engine.rules import Rule
from iforest.estimator import Contamination, OutlierDetector, checked_contamination, not_fitted
from iforest.scoring import score
from iforest.trees import Tree
from iforest.utils.arrays import Floats, Ints, read_only
from iforest.utils.validation import (
    MAX_SEED,
    optional_number,
    training_table,
    whole_number,
)

_THREADS_PAY_FROM = 2_000_000  # rows x trees


class IsolationForest(OutlierDetector):
    """Random trees in which odd rows are cut off sooner than ordinary ones.

    n_estimators: the number of trees, the paper's t.
    max_samples: the rows that each tree grows on, the paper's psi. None takes every row.
    max_depth: the height limit. "auto" is the paper's ceil(log2 psi); None grows trees in full.
    top_kurtosis: each tree cuts only this many columns, those of highest kurtosis in its sample.
    contamination: the share of the training rows that `predict` calls outliers. "auto" takes any
        score above 0.5, as scikit-learn does. It changes no score.
    random_state: the seed. Tree i depends on the seed and i alone. None draws a seed at each fit.
    """

    # Set by fit.
    nodes: Nodes  # every cut of every tree
    samples: Ints  # trees x psi: the training rows that each tree grew on
    psi: int  # max_samples, or the number of rows if that is less
    height_limit: int
    seed: int | None  # the seed that was used; None for an import that was given none

    _SPARE_LEVELS = 0  # beyond psi, for a tree grown in full whose cuts may miss every row

    def __init__(
        self,
        n_estimators: int = 100,
        max_samples: int | None = 256,
        *,
        max_depth: int | Literal["auto"] | None = "auto",
        top_kurtosis: int | None = None,
        contamination: Contamination = "auto",
        random_state: int | None = None,
    ) -> None:
        self.n_estimators = whole_number("n_estimators", n_estimators, 1)
        self.max_samples = optional_number("max_samples", max_samples, 2)
        if max_depth not in (None, "auto"):
            max_depth = whole_number("max_depth", max_depth, 1)
        self.max_depth = max_depth
        self.top_kurtosis = optional_number("top_kurtosis", top_kurtosis, 1)
        self.contamination = checked_contamination(contamination)
        self.random_state = optional_number("random_state", random_state, 0, MAX_SEED)

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Grow the trees on a table of finite numbers. Labels, `y`, are never used."""
        table, columns = training_table(X)
        rule = self._rule(min(columns.count, self.top_kurtosis or columns.count))
        self.columns = columns
        self.psi = min(self.max_samples or len(table), len(table))
        self.seed = seed = random_keys.seed_from(self.random_state)
        ceil_log2_psi = (self.psi - 1).bit_length()
        in_full = self.psi + self._SPARE_LEVELS
        self.height_limit = ceil_log2_psi if self.max_depth == "auto" else self.max_depth or in_full

        keys = random_keys.tree_keys(seed, self.n_estimators)
        self.samples = read_only(random_keys.subsamples(keys, len(table), self.psi))
        self.nodes = grow(table, self.samples, keys, rule, self.height_limit, self.top_kurtosis)
        vars(self).pop("trees", None)
        self.offset_ = self._offset(table)
        return self

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        """The trees one by one, as views of the record."""
        nodes = self._fitted()
        return tuple(
            Tree(**nodes.of_trees(i, i + 1), sample=sample, columns=self.columns)
            for i, sample in enumerate(self.samples)
        )

    @property
    def typical_path_length(self) -> float:
        """c(psi): the E[h] that scores 0.5."""
        return _typical(self._fitted().c, self.psi)

    def split(self, count: int) -> list[Self]:
        """The same trees as this many smaller forests, to see how far those agree."""
        nodes, parts = self._fitted(), []
        for trees in self._parts(count):
            part = copy.copy(self)
            vars(part).pop("trees", None)
            part.n_estimators, part.samples = trees.stop - trees.start, self.samples[trees]
            part.nodes = type(nodes)(**nodes.of_trees(trees.start, trees.stop))
            parts.append(part)
        return parts

    def anomaly_score(self, X: ArrayLike, height_limit: int | None = None) -> Floats:
        """The paper's s for each row, in (0, 1]. Higher is odder."""
        path_length = self.path_length(X, height_limit)
        return score(path_length, self.typical_path_length, out=path_length)

    def path_length(self, X: ArrayLike, height_limit: int | None = None) -> Floats:
        """E[h] for each row. A height limit stops the walks early, with no refit."""
        mean: Floats = self.path_length_by_part(X, 1, height_limit)[0]
        return mean

    def path_length_by_part(
        self, X: ArrayLike, count: int, height_limit: int | None = None
    ) -> Floats:
        """E[h] in each forest of `split(count)`, in one pass: forests x rows."""
        nodes, parts, table = self._fitted(), self._parts(count), self.columns.match(X)
        # Averaging the distance from c(psi), not h itself, scores identical rows exactly 0.5.
        typical, means = self.typical_path_length, np.empty((count, len(table)))
        read = self._reader(nodes.h - typical, table, height_limit)
        # For the matrix products of oblique cuts, NumPy has threads of its own.
        threads = len(table) * len(nodes.roots) >= _THREADS_PAY_FROM and not nodes.tilt
        for rows, mean in in_blocks(lambda X: _means(read(X), parts, len(X)), table, threads):
            means[:, rows] = mean + typical
        return means

    def path_length_by_tree(self, X: ArrayLike, height_limit: int | None = None) -> Floats:
        """h for each row in each tree: rows x trees."""
        nodes, table = self._fitted(), self.columns.match(X)
        read = self._reader(nodes.h, table, height_limit)
        h = np.empty((len(nodes.roots), len(table)))
        for rows, by_tree in in_blocks(read, table):
            np.concatenate(list(by_tree), out=h[:, rows])
        return h.T

    def explain(self, X: ArrayLike) -> Floats:
        """The cuts that each column saved each row. A row's values sum to c(psi) - E[h]."""
        if self._fitted().tilt:
            raise ValueError(
                "an oblique cut mixes columns, so no one column can be credited with it: "
                "use trees[i].trace to see the cuts, or an IsolationForest to explain"
            )
        return cuts_saved_by_column(self.nodes, self.columns.match(X), self.typical_path_length)

    def _rule(self, n_columns: int) -> Rule:
        """How to cut a table of this many columns. The forest's relatives differ here."""
        return AXIS_PARALLEL

    def _reader(self, h: Floats, table: Floats, height_limit: int | None) -> Reader[np.float64]:
        return leaf_reader(self.nodes, h, table, height_limit)

    def _parts(self, count: int) -> list[slice]:
        n_trees = len(self._fitted().roots)
        return equal_parts(n_trees, whole_number("count", count, 1, n_trees))

    def _fitted(self) -> Nodes:
        if not hasattr(self, "nodes"):
            raise not_fitted("the forest has no trees yet: call fit first")
        return self.nodes


@lru_cache
def _typical(c: Callable[[Ints], Floats], psi: int) -> float:
    return float(c(np.array(psi)))


def _means(by_tree: Iterator[Floats], parts: list[slice], n_rows: int) -> Floats:
    """Parts x rows. Trees are added one by one, so that a row's sum never depends on its block."""
    totals, done = np.zeros((len(parts), n_rows)), 0
    for values in by_tree:
        for total, trees in zip(totals, parts, strict=True):
            if len(terms := values[max(trees.start - done, 0) : max(trees.stop - done, 0)]):
                terms[0] += total
                # `sum` would add a lone row's terms in pairs.
                total[:] = terms.sum(axis=0) if n_rows > 1 else terms.cumsum()[-1]
        done += len(values)
    totals /= [[trees.stop - trees.start] for trees in parts]
    return totals

"""Robust Random Cut Forest (Guha, Mishra, Roy and Schrijvers, ICML 2016)."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from iforest.engine import random_keys
from iforest.engine.growing import grow
from iforest.engine.routing import walk
from iforest.engine.rules import Rule
from iforest.streaming.cut_trees import CutTrees, draw_by_range
from iforest.streaming.displacement import expected_codisp
from iforest.streaming.stream import StreamModel
from iforest.trees import Tree
from iforest.utils.arrays import Floats, Ints
from iforest.utils.validation import Columns, optional_number, training_table, whole_number

_VACANT = -1


class RandomCutForest(StreamModel):
    """Trees that stay random as rows come and go. A row is odd if it displaces many others.

    max_samples: the rows that a tree holds. A full tree drops its oldest to take a new one.
    None holds as many as `fit` is given.

    Rows are numbered from 0 as they arrive, beginning with those given to `fit`. A column is cut
    in proportion to its range, so the scores depend on the columns' units.
    """

    def __init__(
        self,
        n_estimators: int = 40,
        max_samples: int | None = 256,
        *,
        random_state: int | None = None,
    ) -> None:
        super().__init__(n_estimators, random_state)
        self.max_samples = optional_number("max_samples", max_samples, 2)

    def fit(self, X: ArrayLike) -> Self:
        """Start afresh, growing each tree in full on a sample of its own."""
        table, columns = training_table(X)
        self.seed = random_keys.seed_from(self.random_state)
        self._start(columns, self.max_samples or len(table))
        psi = min(self._held.shape[1], len(table))
        samples = random_keys.subsamples(self._keys, len(table), psi)
        nodes = grow(table, samples, self._keys, Rule(draw_by_range), height_limit=psi)
        rows = np.ascontiguousarray(table[samples.ravel()], dtype=float)
        leaves = walk(nodes, rows, nodes.roots.repeat(psi), nodes.height)
        self._leaves[:, :psi] = self._trees.adopt(nodes, rows, leaves).reshape(-1, psi)
        self._held[:, :psi], self.rows_seen = samples, len(table)
        return self

    def insert(self, row: ArrayLike | dict[Any, float]) -> int:
        """Put one row into every tree, and give its number."""
        table, columns = self._checked(
            row if self.columns or isinstance(row, dict) else _as_row(row)
        )
        if len(table) != 1:
            raise ValueError(f"insert takes one row, not {len(table)}")
        self._update(table, columns)
        return self.rows_seen - 1

    def delete(self, number: int) -> None:
        """Take a row out of every tree that holds it."""
        self._drop(*self._find(number))

    def codisp(self, number: int) -> float:
        """A row's collusive displacement, as a mean over the trees that hold it."""
        where = self._find(number)
        return float(self._trees.codisp(self._leaves[where]).mean())

    def anomaly_score(self, X: ArrayLike) -> Floats:
        """The CoDisp that each row would get, on average, if inserted. Nothing is learned."""
        self._fitted()
        return expected_codisp(self._trees, self._checked(X)[0])

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        """The trees as they stand now, to trace and to draw."""
        columns, nodes = self._fitted(), self._trees.record()
        return tuple(
            Tree(**nodes.of_trees(i, i + 1), sample=np.sort(held[held != _VACANT]), columns=columns)
            for i, held in enumerate(self._held)
        )

    def _start(self, columns: Columns, most_rows: int) -> None:
        self._keys = random_keys.tree_keys(self.seed, self.n_estimators)
        self._trees = CutTrees(self.n_estimators, most_rows, columns.count)
        self._held = np.full((self.n_estimators, most_rows), _VACANT, dtype=np.int64)  # row numbers
        self._leaves = np.zeros(self._held.shape, dtype=np.intp)
        self.columns = columns
        vars(self).pop("trees", None)

    def _update(self, table: Floats, columns: Columns) -> Floats:
        if self.columns is None:
            if self.max_samples is None:
                raise ValueError("with max_samples=None the trees have no size yet: call fit first")
            self._start(columns, self.max_samples)
        vars(self).pop("trees", None)
        scores, tree = np.full(len(table), np.nan), np.arange(self.n_estimators)
        keys = random_keys.derive(self._keys, random_keys.INSERT)
        for i, x in enumerate(table):
            slot = self._held.argmin(axis=1)  # a vacant one, or else the oldest row's
            if (full := self._held[tree, slot] != _VACANT).any():
                self._drop(tree[full], slot[full])
            leaves = self._trees.insert(x, random_keys.uniforms(keys, self.rows_seen, 3))
            self._held[tree, slot], self._leaves[tree, slot] = self.rows_seen, leaves
            if self.rows_seen >= self._held.shape[1]:
                scores[i] = self._trees.codisp(leaves).mean()
            self.rows_seen += 1
        return scores

    def _drop(self, tree: Ints, slot: Ints) -> None:
        self._trees.delete(tree, self._leaves[tree, slot])
        self._held[tree, slot] = _VACANT
        vars(self).pop("trees", None)

    def _find(self, number: int) -> tuple[Ints, Ints]:
        self._fitted()
        tree, slot = np.nonzero(self._held == whole_number("a row's number", number, 0))
        if not len(tree):
            raise ValueError(f"no tree holds row {number}")
        return tree, slot

    def _fitted(self) -> Columns:
        if self.columns is None:
            raise ValueError("the forest has no trees yet: call fit, insert or update first")
        return self.columns


def _as_row(row: Any) -> Any:
    """Where one row is expected, a flat sequence is that row, and not a column."""
    if np.ndim(row) != 1:
        return row
    return dict(row.items()) if hasattr(row, "items") else np.reshape(np.asanyarray(row), (1, -1))

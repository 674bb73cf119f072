"""What the streaming detectors have in common."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from iforest.engine import random_keys
from iforest.utils.arrays import Bools, Floats
from iforest.utils.validation import (
    MAX_SEED,
    Columns,
    as_call,
    first_rows,
    optional_number,
    whole_number,
)


class StreamModel(ABC):
    """The first rows fix the columns. Until then, a flat sequence is one column."""

    def __init__(self, n_estimators: int, random_state: int | None) -> None:
        self.n_estimators = whole_number("n_estimators", n_estimators, 1)
        self.random_state = optional_number("random_state", random_state, 0, MAX_SEED)
        self.seed = random_keys.seed_from(self.random_state)
        self.columns: Columns | None = None
        self.rows_seen = 0

    def __repr__(self) -> str:
        return as_call(self)

    def update(self, rows: ArrayLike | dict[Any, float]) -> Floats:
        """Score each row, then learn it. Higher is odder, and NaN means still warming up.

        If any row is bad, none is learned.
        """
        table, columns = self._checked(rows)
        return self._update(table, columns) if len(table) else np.empty(0)

    @abstractmethod
    def _update(self, table: Floats, columns: Columns) -> Floats: ...

    def _checked(self, rows: Any) -> tuple[Floats, Columns]:
        columns = self.columns
        if isinstance(rows, list | tuple) and not rows:
            rows = np.empty((0, columns.count if columns else 1))
        if columns is None and isinstance(rows, dict) and rows:
            columns = Columns(len(rows), tuple(rows))
        table, columns = first_rows(rows) if columns is None else (columns.match(rows), columns)
        return np.ascontiguousarray(table, dtype=float), columns


class Constants:
    """The columns in which a window held one value. No cut falls in them, so trees miss a jump."""

    def __init__(self, window: Floats) -> None:
        self._row: Floats = np.array(window[0])
        self.columns: Bools = np.asarray((window == self._row).all(axis=0))

    def broken_by(self, rows: Floats) -> Bools:
        """Which rows have another value in one of these columns."""
        return np.asarray(((rows != self._row) & self.columns).any(axis=1))


class BlockModel(StreamModel):
    """A detector that stays as it is while a window fills, and learns from it when it is full."""

    def __init__(self, n_estimators: int, window_size: int, random_state: int | None) -> None:
        super().__init__(n_estimators, random_state)
        self.window_size = whole_number("window_size", window_size, 2)

    def _update(self, table: Floats, columns: Columns) -> Floats:
        if self.columns is None:
            self._window = np.empty((self.window_size, columns.count))
            self.columns = columns
        scores, done = np.full(len(table), np.nan), 0
        while done < len(table):
            filled = self.rows_seen % self.window_size
            rows = table[done : done + self.window_size - filled]
            if self.rows_seen >= self.window_size:
                scores[done : done + len(rows)] = self._score(rows)
            self._window[filled : filled + len(rows)] = rows
            self.rows_seen += len(rows)
            done += len(rows)
            if filled + len(rows) == self.window_size:
                self._learn(self._window)
        return scores

    @abstractmethod
    def _score(self, rows: Floats) -> Floats: ...

    @abstractmethod
    def _learn(self, window: Floats) -> None: ...

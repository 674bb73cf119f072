"""What the streaming detectors have in common."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from iforest.engine import random_keys
from iforest.utils.arrays import Bools, Floats, Ints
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


class Jumps:
    """Finds the rows of one window that leave a value which a column held for a window's length.

    Trees miss such a row. They cannot cut a constant column, and if they were grown before the
    column went flat, they may have no cut between the two values.
    """

    def __init__(self, last_window: Floats) -> None:
        self._row: Floats = last_window[-1].copy()
        self._holds = np.ones(len(self._row), dtype=bool)
        # A flat stretch need not line up with the windows. Each column's lacks this many rows.
        rows_up_to = np.arange(1, len(last_window) + 1)[:, None]
        self._lacks: Ints = (rows_up_to * (last_window != self._row)).max(axis=0)

    def among(self, rows: Floats, first: int) -> Bools:
        """Which of these rows jump. They come in order, from the place `first` in the window."""
        differs = rows != self._row
        too_soon = np.arange(first, first + len(rows))[:, None] < self._lacks
        self._holds &= ~(differs & too_soon).any(axis=0)
        return np.asarray((differs & self._holds).any(axis=1))


class BlockModel(StreamModel):
    """A detector that stays as it is while a window fills, and learns from it when it is full."""

    def __init__(self, n_estimators: int, window_size: int, random_state: int | None) -> None:
        super().__init__(n_estimators, random_state)
        self.window_size = whole_number("window_size", window_size, 2)

    def _update(self, table: Floats, columns: Columns) -> Floats:
        if self.columns is None:
            self._window = np.empty((self.window_size, columns.count))
            self._jumped = np.zeros(self.window_size, dtype=bool)
            self.columns = columns
        scores, done = np.full(len(table), np.nan), 0
        while done < len(table):
            filled = self.rows_seen % self.window_size
            rows = table[done : done + self.window_size - filled]
            places = slice(filled, filled + len(rows))
            if self.rows_seen >= self.window_size:
                self._jumped[places] = self._jumps.among(rows, filled)
                scores[done : done + len(rows)] = self._score(rows, self._jumped[places])
            self._window[places] = rows
            self.rows_seen += len(rows)
            done += len(rows)
            if places.stop == self.window_size:
                self._learn(self._window, self._jumped)
                self._jumps: Jumps = Jumps(self._window)
        return scores

    @abstractmethod
    def _score(self, rows: Floats, jumped: Bools) -> Floats: ...

    @abstractmethod
    def _learn(self, window: Floats, jumped: Bools) -> None: ...

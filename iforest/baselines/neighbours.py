"""Nearest neighbours with no index: measure the distance to every other row."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iforest.utils.arrays import Floats, Ints
from iforest.utils.progress import Steps, finish
from iforest.utils.validation import training_table, whole_number

_PAIRS_AT_ONCE = 1 << 18


class Neighbours(NamedTuple):
    """Rows x k, nearest first. A row is not its own neighbour, but its duplicate is."""

    distance: Floats
    row: Ints


class Distances:
    """Euclidean distances between the rows of one table, and a count of those measured."""

    def __init__(self, X: ArrayLike, k: int) -> None:
        table = training_table(X)[0].astype(float)
        self.n, self.k = len(table), whole_number("k", k, 1, len(table) - 1)
        if np.abs(table).max() > 1e150:
            raise ValueError("values beyond 1e150 are too large to square: rescale the columns")
        self.measured = 0
        self._table = table
        self._centred = table - np.median(table, axis=0)
        self._norms = np.square(self._centred).sum(axis=1)

    def closest(self, rows: Ints, start: int, stop: int) -> Neighbours:
        """For each of `rows`, its k nearest among the rows from `start` to `stop`."""
        self.measured += len(rows) * (stop - start) - int(((start <= rows) & (rows < stop)).sum())
        # |a - b|² = |a|² - 2 a·b + |b|², and the first term is the same for all of a's rivals.
        rough = -2 * self._centred[rows] @ self._centred[start:stop].T
        rough += self._norms[start:stop]
        found = self._pick(rough, rows, start)
        # That sum loses digits where neighbours are far closer to each other than to the centre.
        reach = found.distance[:, -1]
        for i in np.flatnonzero((reach > 0) & (reach**2 < 1e-10 * self._norms[rows])):
            exact = np.square(self._table[start:stop] - self._table[rows[i]]).sum(axis=1)
            found.distance[i], found.row[i] = self._pick(exact[None], rows[i : i + 1], start)
        return found

    def _pick(self, squares: Floats, rows: Ints, start: int) -> Neighbours:
        own = np.flatnonzero((start <= rows) & (rows < start + squares.shape[1]))
        squares[own, rows[own] - start] = np.inf
        # For a small k, taking the least k times is several times faster than a partition.
        picked = np.empty((len(rows), self.k), dtype=np.intp)
        for place in picked.T:
            place[:] = squares.argmin(axis=1)
            squares[np.arange(len(rows)), place] = np.inf
        picked += start
        distance = np.linalg.norm(self._table[picked] - self._table[rows, None], axis=2)
        order = np.arange(len(rows))[:, None], distance.argsort(axis=1, kind="stable")
        return Neighbours(distance[order], picked[order])


def nearest(X: ArrayLike, k: int = 5) -> Neighbours:
    """Each row's k nearest other rows."""
    return finish(nearest_steps(X, k))


def nearest_steps(X: ArrayLike, k: int = 5) -> Steps[Neighbours]:
    """`nearest`, a few rows at a time."""
    distances, found = Distances(X, k), []
    step = max(8, _PAIRS_AT_ONCE // distances.n)
    for first in range(0, distances.n, step):
        yield first / distances.n
        found.append(
            distances.closest(np.arange(first, min(first + step, distances.n)), 0, distances.n)
        )
    return Neighbours(*map(np.concatenate, zip(*found, strict=True)))


def unit_range(X: ArrayLike) -> Floats:
    """Each column scaled to run from 0 to 1, so that no unit outweighs the others."""
    table = training_table(X)[0].astype(float) / 2  # so that no difference overflows
    width = np.ptp(table, axis=0)
    scaled: Floats = (table - table.min(axis=0)) / np.where(width > 0, width, 1)
    return scaled

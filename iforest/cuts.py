"""The paper's cut: a random column, then a random threshold within the node's range."""

from typing import NamedTuple

import numpy as np

from iforest import chance
from iforest.arrays import Bools, Floats, Ints, Words


class Cuts(NamedTuple):
    """One cut a node. Where low equals high, the node's rows are identical and cannot be cut."""

    column: Ints
    threshold: Floats
    low: Floats
    high: Floats


def draw_cuts(X: Floats, rows: Ints, size: Ints, keys: Words) -> tuple[Cuts, Bools]:
    """A cut for each node, and whether each row goes right. `rows` lists node after node."""
    column = chance.below(keys, chance.COLUMN, X.shape[1])
    values = X.take(rows * X.shape[1] + column.repeat(size))
    low, high = _ranges(values, size)

    # The paper may draw a column that is constant in the node, which wastes a level. Drawing
    # again among those that vary leaves each of them equally likely.
    if (stuck := low == high).any():
        theirs = np.flatnonzero(stuck.repeat(size))
        column[stuck] = _varying_column(X.take(rows[theirs], axis=0), size[stuck], keys[stuck])
        values[theirs] = X[rows[theirs], column[stuck].repeat(size[stuck])]
        low[stuck], high[stuck] = _ranges(values[theirs], size[stuck])

    u = chance.uniform(keys, chance.THRESHOLD)
    with np.errstate(over="ignore", under="ignore"):
        # high - low may overflow; a weighted mean does not. The clip leaves a row on each side.
        threshold = np.clip(low * (1 - u) + high * u, np.nextafter(low, high), high)
    return Cuts(column, threshold, low, high), values >= threshold.repeat(size)


def _ranges(values: Floats, size: Ints) -> tuple[Floats, Floats]:
    starts = size.cumsum() - size
    return np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)


def _varying_column(table: Floats, size: Ints, keys: Words) -> Ints:
    starts = size.cumsum() - size
    varies = np.logical_or.reduceat(table != table[starts.repeat(size)], starts)
    seen = varies.cumsum(axis=1)
    pick = chance.below(keys, chance.OTHER_COLUMN, seen[:, -1])
    column: Ints = np.argmax(seen > pick[:, None], axis=1)
    return column

"""The paper's cut: a random column, then a random threshold within the node's range."""

import numpy as np

from iforest.engine import random_keys
from iforest.engine.rules import Cuts, Rule, between, ranges
from iforest.utils.arrays import Bools, Floats, Ints, Keys

_CELLS_AT_ONCE = 1 << 17  # of whole rows, so that they stay in the cache
_DRAWS = np.array([[random_keys.COLUMN], [random_keys.THRESHOLD], [random_keys.OTHER_COLUMN]])


def draw_cuts(X: Floats, rows: Ints, size: Ints, keys: Keys) -> tuple[Cuts, Bools]:
    """A cut for each node, and whether each row goes right. `rows` lists node after node."""
    column_share, threshold_share, other_share = random_keys.uniform(keys, _DRAWS)
    column = (column_share * X.shape[1]).astype(np.intp)
    values = _values(X, rows, size, column)
    low, high = ranges(values, size)

    # The paper may draw a column that is constant in the node, which wastes a level. Drawing
    # again among those that vary leaves each of them equally likely.
    if len(stuck := (is_stuck := low == high).nonzero()[0]):
        theirs, counts = is_stuck.repeat(size).nonzero()[0], size[stuck]
        rows = rows[theirs]
        column[stuck] = other = _varying_column(X, rows, counts, other_share[stuck])
        values[theirs] = again = _values(X, rows, counts, other)
        low[stuck], high[stuck] = ranges(again, counts)

    threshold = between(low, high, threshold_share)
    return Cuts(column, threshold, low, high), values >= threshold.repeat(size)


AXIS_PARALLEL = Rule(draw_cuts)


def _values(X: Floats, rows: Ints, size: Ints, column: Ints) -> Floats:
    cells = column.repeat(size)
    cells += rows * X.shape[1]
    return X.take(cells, mode="clip")


def _varying_column(X: Floats, rows: Ints, size: Ints, share: Floats) -> Ints:
    """For each node, the column that lies this share of the way through those that vary."""
    starts, width = size.cumsum() - size, 8 * -(-X.shape[1] // 8)
    changes = np.zeros((len(rows), width), dtype=bool)  # from the row before
    step = max(8, _CELLS_AT_ONCE // width)
    for first in range(1, len(rows), step):
        table = X.take(rows[first - 1 : first + step], axis=0)
        changes[first : first + step, : X.shape[1]] = table[1:] != table[:-1]
    changes[starts] = False
    varies = np.bitwise_or.reduceat(changes.view(np.uint64), starts)  # eight columns at a time
    cells = varies.view(bool).ravel().nonzero()[0]
    if not len(cells):
        return np.zeros(len(size), dtype=np.intp)
    bounds = cells.searchsorted(np.arange(len(size) + 1) * width)
    pick = bounds[:-1] + (share * (bounds[1:] - bounds[:-1])).astype(np.intp)
    # Any column will do for a node in which none varies.
    column: Ints = cells.take(pick, mode="clip") % width
    return column

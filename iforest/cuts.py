"""The paper's cut: a random column, then a random threshold within the node's range."""

import numpy as np

from iforest.engine import random_keys
from iforest.engine.rules import Cuts, Rule, between, ranges
from iforest.utils.arrays import Bools, Floats, Ints, Keys


def draw_cuts(X: Floats, rows: Ints, size: Ints, keys: Keys) -> tuple[Cuts, Bools]:
    """A cut for each node, and whether each row goes right. `rows` lists node after node."""
    column = random_keys.below(keys, random_keys.COLUMN, X.shape[1])
    values = X.take(rows * X.shape[1] + column.repeat(size))
    low, high = ranges(values, size)

    # The paper may draw a column that is constant in the node, which wastes a level. Drawing
    # again among those that vary leaves each of them equally likely.
    if (stuck := low == high).any():
        theirs = np.flatnonzero(stuck.repeat(size))
        column[stuck] = _varying_column(X.take(rows[theirs], axis=0), size[stuck], keys[stuck])
        values[theirs] = X[rows[theirs], column[stuck].repeat(size[stuck])]
        low[stuck], high[stuck] = ranges(values[theirs], size[stuck])

    threshold = between(low, high, random_keys.uniform(keys, random_keys.THRESHOLD))
    return Cuts(column, threshold, low, high), values >= threshold.repeat(size)


AXIS_PARALLEL = Rule(draw_cuts)


def _varying_column(table: Floats, size: Ints, keys: Keys) -> Ints:
    starts = size.cumsum() - size
    changes = np.packbits(table[1:] != table[:-1], axis=1)  # from each row to the next, in bits
    changes[starts[1:] - 1] = 0
    varies = np.unpackbits(np.bitwise_or.reduceat(changes, starts), axis=1)
    seen = varies.cumsum(axis=1, dtype=np.intp)
    pick = random_keys.below(keys, random_keys.OTHER_COLUMN, seen[:, -1])
    column: Ints = np.argmax(seen > pick[:, None], axis=1)
    return column

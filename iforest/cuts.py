"""The paper's cut: a random column, then a random threshold within the node's range."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iforest import chance
from iforest.arrays import Bools, Floats, Ints, Words


class Cuts(NamedTuple):
    """One cut a node. Where low equals high, the node's rows are identical and cannot be cut."""

    column: Ints
    threshold: Floats
    low: Floats
    high: Floats


class Rule(NamedTuple):
    """A way to cut. `draw` gives arrays in the order of the record's fields."""

    draw: Callable[[Floats, Ints, Ints, Words], tuple[tuple[NDArray[Any], ...], Bools]]
    terms: int = 0  # the columns that an oblique cut combines
    leaf_size: int = 1  # a node of this many rows is not cut


def draw_cuts(X: Floats, rows: Ints, size: Ints, keys: Words) -> tuple[Cuts, Bools]:
    """A cut for each node, and whether each row goes right. `rows` lists node after node."""
    column = chance.below(keys, chance.COLUMN, X.shape[1])
    values = X.take(rows * X.shape[1] + column.repeat(size))
    low, high = ranges(values, size)

    # The paper may draw a column that is constant in the node, which wastes a level. Drawing
    # again among those that vary leaves each of them equally likely.
    if (stuck := low == high).any():
        theirs = np.flatnonzero(stuck.repeat(size))
        column[stuck] = _varying_column(X.take(rows[theirs], axis=0), size[stuck], keys[stuck])
        values[theirs] = X[rows[theirs], column[stuck].repeat(size[stuck])]
        low[stuck], high[stuck] = ranges(values[theirs], size[stuck])

    threshold = between(low, high, chance.uniform(keys, chance.THRESHOLD))
    return Cuts(column, threshold, low, high), values >= threshold.repeat(size)


AXIS_PARALLEL = Rule(draw_cuts)


def between(low: Floats, high: Floats, share: Floats) -> Floats:
    """The value this share of the way up: above `low`, so that a row stays on each side."""
    with np.errstate(over="ignore", under="ignore"):
        # high - low may overflow; a weighted mean does not.
        value: Floats = np.clip(low * (1 - share) + high * share, np.nextafter(low, high), high)
    return value


def share_of(values: Floats, low: Floats, high: Floats) -> Floats:
    """The reverse of `between`. Where low equals high, so that nothing lies between, it is 0."""
    with np.errstate(over="ignore"):
        span = high / 2 - low / 2
        return (values / 2 - low / 2) / np.where(span > 0, span, np.inf)


def ranges(values: Floats, size: Ints) -> tuple[Floats, Floats]:
    """Each node's least and greatest values."""
    starts = size.cumsum() - size
    return np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)


def _varying_column(table: Floats, size: Ints, keys: Words) -> Ints:
    starts = size.cumsum() - size
    changes = np.packbits(table[1:] != table[:-1], axis=1)  # from each row to the next, in bits
    changes[starts[1:] - 1] = 0
    varies = np.unpackbits(np.bitwise_or.reduceat(changes, starts), axis=1)
    seen = varies.cumsum(axis=1, dtype=np.intp)
    pick = chance.below(keys, chance.OTHER_COLUMN, seen[:, -1])
    column: Ints = np.argmax(seen > pick[:, None], axis=1)
    return column

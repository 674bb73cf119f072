"""What a way to cut must give the grower, and the arithmetic that all such rules need."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iforest.utils.arrays import Bools, Floats, Ints, Keys


class Cuts(NamedTuple):
    """One cut a node. Where low equals high, the node's rows are identical and cannot be cut."""

    column: Ints
    threshold: Floats
    low: Floats
    high: Floats


class Rule(NamedTuple):
    """A way to cut. `draw` gives arrays in the order of the record's fields."""

    draw: Callable[[Floats, Ints, Ints, Keys], tuple[tuple[NDArray[Any], ...], Bools]]
    terms: int = 0  # the columns that an oblique cut combines
    leaf_size: int = 1  # a node of this many rows is not cut


def between(low: Floats, high: Floats, share: Floats) -> Floats:
    """The value this share of the way up: above `low`, so that a row stays on each side."""
    with np.errstate(over="ignore", under="ignore"):
        # high - low may overflow; a weighted mean does not.
        value: Floats = np.maximum(low * (1 - share) + high * share, np.nextafter(low, high))
    return np.minimum(value, high)


def share_of(values: Floats, low: Floats, high: Floats) -> Floats:
    """The reverse of `between`. Where low equals high, so that nothing lies between, it is 0."""
    with np.errstate(over="ignore"):
        span = high / 2 - low / 2
        return (values / 2 - low / 2) / np.where(span > 0, span, np.inf)


def ranges(values: Floats, size: Ints) -> tuple[Floats, Floats]:
    """Each node's least and greatest values."""
    starts = size.cumsum() - size
    return np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)

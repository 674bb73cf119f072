"""The kinds of array that the library passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Bools = NDArray[np.bool_]
type Keys = NDArray[np.uint64]  # of random draws
type BitMasks = NDArray[np.uint64]  # sets of rows, 64 to a number


def read_only[A: NDArray[Any]](array: A) -> A:
    """The same array, safe to share."""
    array.setflags(write=False)
    return array

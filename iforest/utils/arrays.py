"""The kinds of array that the library passes around."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Bools = NDArray[np.bool_]
type Keys = NDArray[np.uint64]  # of random draws
type BitMasks = NDArray[np.uint64]  # sets of rows, 64 to a number

# Under Pyodide there are no threads, and other NumPy calls are the quick ones.
IN_BROWSER = sys.platform == "emscripten"


def read_only[A: NDArray[Any]](array: A) -> A:
    """The same array, safe to share."""
    array.setflags(write=False)
    return array


def gather[V: np.generic](values: NDArray[V], places: NDArray[np.integer]) -> NDArray[V]:
    """`values.flat[places]`, in the quickest way, which may not check the places."""
    found: NDArray[V] = (
        values.ravel()[places.astype(np.intp, copy=False)]
        if IN_BROWSER
        else values.take(places, mode="clip")
    )
    return found

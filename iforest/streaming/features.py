"""A detector sees one row at a time. These put the recent past into the row."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from iforest.utils.arrays import Floats
from iforest.utils.validation import Columns, whole_number


def shingles(series: ArrayLike, size: int) -> Floats:
    """Each run of `size` values as a row. The first ends at the value numbered size - 1."""
    values, size = Columns(1).match(series).ravel(), whole_number("size", size, 1)
    if len(values) < size:
        return np.empty((0, size))
    return sliding_window_view(values, size).astype(float)


def rolling_spread(series: ArrayLike, size: int) -> Floats:
    """log(1 + sd) of each shingle, as one column. The logarithm sets a flat stretch far apart.

    The 1 suits counts. Scale a series whose usual changes are much smaller.
    """
    runs = shingles(series, whole_number("size", size, 2))
    scale = np.abs(runs).max(axis=1, keepdims=True, initial=1)  # so that no square overflows
    spread: Floats = np.log1p((runs / scale).std(axis=1, keepdims=True) * scale)
    return spread

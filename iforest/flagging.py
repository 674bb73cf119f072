"""From scores to a list of rows to look at."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iforest.utils.arrays import Bools, Floats
from iforest.utils.validation import training_table, whole_number

_LEAST_RATIO, _MOST_RATIO = 1.5, 4.0  # of a far value's distance from the median to the one before


class Flags(NamedTuple):
    """The rows above a line. Ties can make `actual` differ from `asked`."""

    flagged: Bools
    asked: int
    actual: int


def flag_top(scores: ArrayLike, k: int | None = None, *, share: float | None = None) -> Flags:
    """Flag the k highest scores, or a share of the rows.

    Rows that tie stay together: all are flagged, unless theirs is the lowest score there is.
    """
    values = np.asarray(scores, dtype=float)
    if values.ndim != 1 or np.isnan(values).any():
        raise ValueError("scores must be one number for each row")
    if (k is None) == (share is None):
        raise ValueError("give either k or share")
    if share is not None:
        if not 0 <= share <= 1:
            raise ValueError(f"share must lie between 0 and 1, not {share!r}")
        k = round(share * len(values))
    asked = whole_number("k", k, 0)
    if 0 < asked < len(values):
        flagged = (values >= np.partition(values, -asked)[-asked]) & (values > values.min())
    else:
        flagged = np.full(len(values), asked > 0)
    return Flags(flagged, asked, int(flagged.sum()))


def far_values(X: ArrayLike) -> Bools:
    """The cells that lie far outside the rest of their column: rows x columns.

    A tree knows only the range of its own sample, so a rare value scores no higher for lying a
    thousand times further out. This check covers that blind spot.
    """
    table, _ = training_table(X)
    low, high = np.transpose([near_range(np.sort(column.astype(float))) for column in table.T])
    far: Bools = (table < low) | (table > high)
    return far


def near_range(ascending: Floats, least_sd: float = 6) -> tuple[float, float]:
    """The limits beyond which a value would be far from these, or is already.

    On each side, the limit lies in the first wide gap among the outer 1%, or past the last value.
    It is never closer to the median than `least_sd`, judged by the values further in.
    """
    if len(ascending) < 8:  # With fewer rows, wide gaps are common.
        return -np.inf, np.inf
    values = ascending / 8  # so that no difference overflows
    median = float(values[len(values) // 2])
    below, above = _reach(median - values[::-1], least_sd), _reach(values - median, least_sd)
    return 8 * (median - below), 8 * (median + above)


def _reach(distances: Floats, least_sd: float) -> float:
    """How far above the median a value can lie and be near, from all the ascending distances."""
    n = len(distances)
    # A small table may hold several faults too, which must not hide one another.
    outer = max(1, n // 100, min(3, n // 12), min(10, n // 25))
    if not distances[-outer - 1]:  # Nearly all values are the same, as in a column of yes and no.
        outer = max(1, n // 1000)
    edge, inner = map(float, distances[[-outer - 1, -min(10 * outer, n // 3) - 1]])
    # Gaps widen along a long tail, so they are measured as ratios, against the tail's own.
    ratio = min(max((edge / inner) ** 0.8, _LEAST_RATIO), _MOST_RATIO) if inner else _MOST_RATIO
    sd = edge / NormalDist().inv_cdf(1 - (outer + 0.5) / n)
    tail = distances[-outer - 1 :]
    with np.errstate(over="ignore"):
        reach = np.maximum(ratio * tail, least_sd * sd)
    return float(reach[np.argmax(np.r_[tail[1:], np.inf] >= np.nextafter(reach, np.inf))])

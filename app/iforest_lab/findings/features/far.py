"""The check for far-out values, which covers what the trees cannot see.

A tree treats a value just past the edge of its sample and one a thousand times further out alike.
"""

from typing import NamedTuple

import numpy as np

from iforest.flagging import near_range
from iforest.utils.arrays import Floats

type Limit = float | Floats  # one for all values, or one for each
_OF_A_CONSTANT = 2.0  # A change in a column that never changed has no size of its own.


class FarLimits(NamedTuple):
    """Values below `low` or above `high` are far out."""

    low: float = -np.inf
    middle: float = 0.0
    high: float = np.inf

    def excess(self, values: Floats) -> Floats:
        return times_too_far(values, *self)


def times_too_far(values: Floats, low: Limit, middle: float, high: Limit) -> Floats:
    """How many times as far from the middle as the limit each value is, or 0 if it is near."""
    excess, far = np.zeros(len(values)), (values < low) | (values > high)
    if far.any():
        reach = np.where(values < low, low, high)[far] / 2 - middle / 2
        with np.errstate(over="ignore", divide="ignore"):
            times = np.where(reach == 0, _OF_A_CONSTANT, (values[far] / 2 - middle / 2) / reach)
        excess[far] = times.clip(1, 1e30)
    return excess


def within_own(ascending: Floats, least_sd: float = 6) -> FarLimits:
    """For values that are judged among themselves: beyond a wide gap in their tail."""
    if not len(ascending):
        return FarLimits()
    low, high = near_range(ascending, least_sd)
    return FarLimits(low, float(ascending[len(ascending) // 2]), high)


def spans_beyond(ascending: Floats, spans: float = 1) -> FarLimits:
    """For new values: further outside the training range than that range is wide."""
    if not len(ascending):
        return FarLimits()
    least, middle, most = map(float, ascending[[0, len(ascending) // 2, -1]])
    return FarLimits(least - spans * (most - least), middle, most + spans * (most - least))


def beyond_reference(ascending: Floats) -> FarLimits:
    """For new values: outside the reference's range, and far by either rule."""
    gap, span = within_own(ascending), spans_beyond(ascending)
    if len(ascending) < 8:  # So few rows say little about their range.
        return gap
    low, high = min(gap.low, float(ascending[0])), max(gap.high, float(ascending[-1]))
    return FarLimits(max(low, span.low), span.middle, min(high, span.high))

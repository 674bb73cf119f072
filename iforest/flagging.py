"""From scores to a list of rows to look at."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iforest.utils.arrays import Bools, Floats
from iforest.utils.validation import training_table, whole_number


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
    thousand times further out. This check covers that blind spot. A value is far if it is among
    the outer 1% on its side (or is the outermost), and an empty stretch three times as long as
    the span of all the values further in lies between it and them.
    """
    table, _ = training_table(X)
    far = np.zeros(table.shape, dtype=bool)
    if len(table) >= 8:  # With fewer rows, wide gaps are common.
        for j in range(table.shape[1]):
            column = table[:, j].astype(float) / 8  # so that no difference overflows
            ascending = np.sort(column)
            far[:, j] = (column > _last_near(ascending)) | (-column > _last_near(-ascending[::-1]))
    return far


def _last_near(ascending: Floats) -> float:
    """The value below the first wide gap at the top, or the greatest if there is no such gap."""
    outer = max(1, len(ascending) // 100)
    tail = ascending[-outer - 1 :]
    wide = np.diff(tail) > 3 * (tail[:-1] - ascending[outer])
    return float(tail[wide.argmax()] if wide.any() else tail[-1])

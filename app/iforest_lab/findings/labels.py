"""Cases that are already known, to judge the ranking by. They never change a score."""

from collections import Counter
from typing import NamedTuple

from iforest.utils.arrays import Bools
from iforest_lab.messages import RefusalError
from iforest_lab.tables.column import Column

_NORMAL = {
    *(
        "0",
        "false",
        "no",
        "n",
        "f",
        "normal",
        "normal.",
        "ok",
        "healthy",
        "good",
        "benign",
        "legit",
    ),
    *("legitimate", "genuine", "inlier", "nein", "falsch", "لا", "خیر", "نه"),
}
_CASE = {"1", "true", "yes", "y", "anomaly", "outlier", "fraud", "fault", "ja", "نعم", "بله"}


class Labels(NamedTuple):
    column: Column
    is_known: Bools
    is_case: Bools
    normal: str  # how the table writes that a row is no case; "" for a blank


def read_labels(column: Column) -> Labels:
    """A row is a case unless its label says that it is normal. A blank is not known."""
    keys = column.keys
    counts = Counter({key: count for key, count in keys.counts.items() if key is not None})
    values = set[str | None](counts)
    if values & _NORMAL:
        normal = values & _NORMAL
    elif len(values) == 1:  # Only the cases have been marked.
        normal = {None}
    elif len(values) == 2 and len(values & _CASE) == 1 and not values & {"-1", "-1.0", "2"}:
        normal = values - _CASE
    elif len(values) == 2:  # such as scikit-learn's 1 and -1, which others use the other way round
        normal = {counts.most_common(1)[0][0]}
    else:
        raise RefusalError("label.unreadable", name=column.name, count=len(values))
    is_known = keys.each(lambda key: key is not None or key in normal)
    is_normal = keys.each(lambda key: key in normal)
    written = column.cells[is_normal.argmax()] if is_normal.any() and None not in normal else ""
    return Labels(column, is_known, is_known & ~is_normal, written)

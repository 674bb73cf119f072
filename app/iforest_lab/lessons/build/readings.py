"""The lesson's table: made-up readings of a machine, a few of them planted far out."""

from functools import lru_cache

from iforest.datasets import Labelled, blob
from iforest.utils.arrays import read_only
from iforest_lab.compute.points import Frame

ROWS, PLANTED = 200, 8
TREES, PSI = 100, 64  # A tree of 64 rows has few enough cuts to take in at a glance.
FLAG_FROM = 0.6  # the score from which the paper marks a potential anomaly
COLUMNS = "temperature", "speed"
FRAME = Frame((47.0, 930.0), (93.0, 2070.0), "machine")


@lru_cache(maxsize=16)
def readings(seed: int) -> Labelled:
    """The columns' units differ and the rows are sorted, as in real tables. Wrong lines feel it."""
    X, is_anomaly = blob(ROWS, PLANTED, seed)
    X[~is_anomaly] *= 0.65  # so that the right program leaves no doubt about the planted rows
    order = X[:, 0].argsort()
    return Labelled(read_only(X[order] * [3, 100] + [70, 1500]), read_only(is_anomaly[order]))

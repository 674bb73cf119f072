"""The made-up card payments, and what can be seen in them without any game."""

import numpy as np

from iforest.utils.arrays import read_only

TIME, AMOUNT = 0, 1  # the columns: minutes after midnight, and whole dollars
EXTENT = np.array([24 * 60, 160])  # of the plane, which starts at zero

# The odd one is not the largest, so sorting by amount would not find it.
_STATEMENT = [
    ("12:40", 22), ("18:50", 76), ("08:20", 14), ("13:45", 43),
    ("17:05", 142), ("10:25", 36), ("15:20", 61), ("19:35", 31),
    ("12:10", 58), ("14:55", 27), ("02:50", 134), ("09:30", 25),
    ("17:15", 12), ("20:40", 49), ("16:10", 104), ("16:45", 45),
]  # fmt: skip
PAYMENTS = read_only(
    np.array([(60 * int(time[:2]) + int(time[3:]), amount) for time, amount in _STATEMENT])
)
ROWS = range(len(PAYMENTS))

_DISTANCES = np.linalg.norm((PAYMENTS[:, None] - PAYMENTS) / PAYMENTS.std(axis=0), axis=2)
NEAREST = _DISTANCES.argsort(axis=1)[:, 1]
# Both are chosen by distance, so the games have no say in which is called odd.
ODD = int(_DISTANCES[ROWS, NEAREST].argmax())
ORDINARY = int(_DISTANCES.sum(axis=1).argmin())

RECORD_HOLDERS = {
    int(PAYMENTS[:, AMOUNT].argmax()): "largest",
    int(PAYMENTS[:, AMOUNT].argmin()): "smallest",
    int(PAYMENTS[:, TIME].argmax()): "latest",
}
# How far the odd one stands out, rounded down.
HOURS_EARLIER = int(np.delete(PAYMENTS[:, TIME], ODD).min() - PAYMENTS[ODD, TIME]) // 60
TIMES_USUAL = int(PAYMENTS[ODD, AMOUNT] / np.median(PAYMENTS[:, AMOUNT]))

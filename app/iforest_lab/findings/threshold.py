"""The line through the scores, from which a row is flagged."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from iforest import IsolationForest, flag_top
from iforest.utils.arrays import Bools, Floats

STANDS_OUT = 0.6  # The paper marks this score and above as potential anomalies.
KINDS = "auto", "score", "top", "share"
ONE_NOISE_ROW_IN, ONE_REFERENCE_ROW_IN = 400, 100  # score as high as the line, at most
_NOISE_ROWS, _NOISE_COLUMNS = 4000, 30  # More of either do not raise the line.


class Threshold(NamedTuple):
    """`amount` is the least score, the number of rows or their percentage, as `by` says."""

    by: str = "auto"
    amount: float = STANDS_OUT
    flags_far: bool = True  # whether far-out rows come first and are flagged, or are only listed

    def asked(self, n_rows: int) -> int | None:
        """How many rows it asks for, unless it is a score."""
        rows = {"top": self.amount, "share": self.amount * n_rows / 100}.get(self.by)
        return None if rows is None else min(round(rows), n_rows)

    def flag(self, scores: Floats) -> Bools:
        asked = self.asked(len(scores))
        return scores >= self.amount if asked is None else flag_top(scores, asked).flagged


def line_of_noise(n_rows: int, n_columns: int, trees: int) -> float:
    """The score that Gaussian noise of this shape seldom reaches, or 0.6 if that is higher.

    The fewer the columns, the higher the edge of a clean table scores.
    """
    rows = n_rows if n_rows < 1000 else _NOISE_ROWS
    return _line_of_noise(rows, min(max(n_columns, 1), _NOISE_COLUMNS), min(trees, 100))


@cache
def _line_of_noise(n_rows: int, n_columns: int, trees: int) -> float:
    n_tables = int(np.clip(_NOISE_ROWS // n_rows, 3, 8))
    tables = np.random.RandomState(0).normal(size=(n_tables, n_rows, n_columns))
    scores = [
        IsolationForest(trees, random_state=seed).fit(X).anomaly_score(X)
        for seed, X in enumerate(tables)
    ]
    return max(STANDS_OUT, line_above(np.concatenate(scores), ONE_NOISE_ROW_IN))


def line_above(scores: Floats, one_in: int) -> float:
    """The least number of three decimals that at most one of these scores in so many reaches."""
    highest_below = float(np.sort(scores)[-1 - len(scores) // one_in])
    return (math.floor(1000 * highest_below + 1e-9) + 1) / 1000

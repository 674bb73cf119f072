"""The line through the scores, from which a row is flagged."""

from typing import NamedTuple

from iforest import flag_top
from iforest.utils.arrays import Bools, Floats

STANDS_OUT = 0.6  # The paper marks this score and above as potential anomalies.
KINDS = "score", "top", "share"


class Threshold(NamedTuple):
    """`amount` is the least score, the number of rows or their percentage, as `by` says."""

    by: str = "score"
    amount: float = STANDS_OUT

    def asked(self, n_rows: int) -> int | None:
        """How many rows it asks for, unless it is a score."""
        rows = {"top": self.amount, "share": self.amount * n_rows / 100}.get(self.by)
        return None if rows is None else min(round(rows), n_rows)

    def flag(self, scores: Floats) -> Bools:
        asked = self.asked(len(scores))
        return scores >= self.amount if asked is None else flag_top(scores, asked).flagged

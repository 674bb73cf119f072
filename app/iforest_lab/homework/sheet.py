"""One student's four exercises."""

from typing import NamedTuple

from numpy.random import RandomState

from iforest_lab.homework.masking import Masking
from iforest_lab.homework.reason import Reason
from iforest_lab.homework.scoring import Scoring
from iforest_lab.homework.tracing import Tracing


class Sheet(NamedTuple):
    number: int
    tracing: Tracing
    scoring: Scoring
    masking: Masking
    reason: Reason

    @classmethod
    def draw(cls, seed: int, number: int) -> Sheet:
        """It depends on these two alone, so a larger class keeps the sheets of a smaller one."""
        first, second, third, fourth = (RandomState([seed, number, i]) for i in range(4))
        return cls(
            number,
            Tracing.draw(first),
            Scoring.draw(second),
            Masking.draw(third),
            Reason.draw(fourth),
        )

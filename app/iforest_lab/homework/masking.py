"""Exercise 3: of two hidden anomalies, which one is masked?"""

from dataclasses import dataclass
from typing import NamedTuple

from numpy.random import RandomState

from iforest import score_from_path_length
from iforest.utils.arrays import Floats
from iforest_lab.homework.fairness import Link, lesson_seed
from iforest_lab.lessons.subsample.company import (
    STAR,
    Company,
    Verdict,
    mean_cuts,
    verdict,
    with_company,
)
from iforest_lab.lessons.subsample.state import Subsample

ROWS, SAMPLE = Subsample.TOGGLE
_CLEAR_LEAD = 1.0  # in cuts, of the main cause over the other
# Stops of the lesson's dials, so that a student can rebuild each case.
_MASKED = (5, 10, 20), (30, 40, 50, 60)
_SWAMPED = (30, 40, 50, 60), (5, 10)


class Case(NamedTuple):
    """An anomaly and its company, as in the lesson `subsample`."""

    name: str
    company: Company
    seed: int
    verdict: Verdict

    @property
    def with_neighbours(self) -> float:
        """E[h] before the fellows are added."""
        return self.verdict.alone + self.verdict.swamping

    @property
    def masking_lead(self) -> float:
        return self.verdict.masking - self.verdict.swamping

    @property
    def surroundings(self) -> tuple[Floats, Floats]:
        """Where its neighbours and its fellows lie, as seen from the anomaly."""
        X = with_company(*self.company, self.seed) - STAR
        neighbours, fellows = self.company.rows
        return X[neighbours], X[fellows]

    @property
    def fellows_sampled(self) -> float:
        return self.company.fellows * SAMPLE / ROWS

    @property
    def score_from_sample(self) -> float:
        return float(score_from_path_length(mean_cuts(self.company, self.seed, SAMPLE), SAMPLE))


@dataclass(frozen=True)
class Masking:
    masked: Case
    swamped: Case

    @classmethod
    def draw(cls, random: RandomState) -> Masking:
        """Both causes add cuts in both cases, and a small sample does help the masked one."""
        names = random.permutation(["A", "B"]).tolist()
        while True:
            seed = lesson_seed(random)
            masked = _case(names[0], _MASKED, seed, random)
            if masked.masking_lead < _CLEAR_LEAD or masked.verdict.swamping <= 0:
                continue
            swamped = _case(names[1], _SWAMPED, seed, random)
            if swamped.masking_lead > -_CLEAR_LEAD or swamped.verdict.masking <= 0:
                continue
            if masked.score_from_sample > masked.verdict.score + 0.02:
                return cls(masked, swamped)

    @property
    def cases(self) -> list[Case]:
        return sorted([self.masked, self.swamped], key=lambda case: case.name)

    @property
    def link(self) -> Link:
        """The dials stay at the lesson's opening, which is neither case."""
        return {"lesson": "subsample", "seed": self.masked.seed}

    @property
    def answer_link(self) -> Link:
        return self.link | self.masked.company._asdict()


def _case(name: str, stops: tuple[tuple[int, ...], ...], seed: int, random: RandomState) -> Case:
    company = Company(*(int(random.choice(counts)) for counts in stops))
    return Case(name, company, seed, verdict(company, seed, ROWS))

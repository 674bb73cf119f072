"""Exercise 2: two scores to calculate."""

from dataclasses import dataclass
from typing import NamedTuple

from numpy.random import RandomState

from iforest import IsolationForest, c
from iforest_lab.compute.points import named
from iforest_lab.homework.fairness import Link, lesson_seed, survives_rounding
from iforest_lab.messages import number, with_enough_decimals

TREES = 5  # so that a mean has one decimal
# Stops of the lesson's slider. It opens on 30 rows, and shows c(30) at once.
_SIZES = 48, 64, 96, 128, 192, 256


class Scored(NamedTuple):
    name: str
    path_lengths: list[int]
    mean: float
    score: float


@dataclass(frozen=True)
class Scoring:
    """The trees grow in full, so each path length is a whole number."""

    n: int
    seed: int
    rows: list[Scored]

    @classmethod
    def draw(cls, random: RandomState) -> Scoring:
        """An outlier and a point from the middle, in either order."""
        n = int(random.choice(_SIZES))
        while True:
            seed = lesson_seed(random)
            points = named("blob", seed, n)
            forest = IsolationForest(TREES, n, max_depth=None, random_state=seed).fit(points.X)
            X = points.X[random.permutation([points.outliers[0], points.middle[0]])]
            results = forest.path_length_by_tree(X), forest.path_length(X), forest.anomaly_score(X)
            rows = [
                Scored(name, h.astype(int).tolist(), float(mean), float(score))
                for name, h, mean, score in zip("PQ", *results, strict=True)
            ]
            low, high = sorted(row.score for row in rows)
            if low < 0.5 and high > 0.6 and all(_is_fair(row, n) for row in rows):
                return cls(n, seed, rows)

    @property
    def average_cuts(self) -> float:
        return c(self.n)

    @property
    def others(self) -> int:
        """n - 1."""
        return self.n - 1

    @property
    def harmonic(self) -> str:
        """H(n - 1), which the sheet gives, since it takes too long to add up."""
        return _harmonic(self.n)

    @property
    def odder(self) -> Scored:
        return max(self.rows, key=lambda row: row.score)

    @property
    def link(self) -> Link:
        """Without n, since the lesson would show c(n)."""
        return {"lesson": "score", "seed": self.seed}

    @property
    def answer_link(self) -> Link:
        return self.link | {"n": self.n, "depth": round(self.odder.mean, 1)}


def _harmonic(n: int) -> str:
    share = (n - 1) / n
    return with_enough_decimals(lambda h: 2 * h - 2 * share, c(n) / 2 + share)[0]


def _is_fair(row: Scored, n: int) -> bool:
    """The score is the same whether a student rounds c(n) or keeps it in the calculator."""
    unrounded = 2 * float(_harmonic(n)) - 2 * (n - 1) / n
    return number(2 ** (-row.mean / unrounded)) == number(row.score) and survives_rounding(
        lambda mean, cuts: 2 ** (-mean / cuts), row.mean, c(n)
    )

"""Exercise 4: a reason to put in plain words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from iforest import IsolationForest, c
from iforest_lab.homework.fairness import Link, lesson_seed, survives_rounding

ROWS = 250
_USUAL = {"amount": 900, "items": 40, "distance": 70, "minutes": 110}
_SPREAD = 0.1  # of each column, as a share of its mean


class Column(NamedTuple):
    key: str
    value: int  # the flagged row's
    low: int  # Nine rows in ten, or more, lie from here ...
    high: int  # ... to here.
    cuts_saved: float

    @property
    def direction(self) -> str:
        return "high" if self.value > self.high else "low"


@dataclass(frozen=True, eq=False)
class Reason:
    """The first row of a made-up table of deliveries is far out in one column."""

    seed: int
    columns: list[Column]
    path_length: float

    @classmethod
    def draw(cls, random: RandomState) -> Reason:
        """That row has the table's highest score, and its other values are usual."""
        odd = random.randint(len(_USUAL))
        while True:
            deviations = random.normal(size=(ROWS, len(_USUAL)))
            deviations[0] = random.uniform(-1.3, 1.3, len(_USUAL))
            deviations[0, odd] = random.choice([-1, 1]) * random.uniform(5.5, 8)
            means = random.uniform(0.7, 1.4, len(_USUAL)) * list(_USUAL.values())
            X, seed = (means * (1 + _SPREAD * deviations)).round(), lesson_seed(random)
            forest = IsolationForest(random_state=seed).fit(X)
            saved, cuts = forest.explain(X[:1])[0], forest.path_length(X)
            low, high = np.sort(X, axis=0)[[ROWS // 20, -1 - ROWS // 20]]
            outside = np.flatnonzero((X[0] < low) | (X[0] > high)).tolist()
            if outside == [odd] == [saved.argmax()] and cuts.argmin() == 0 and _adds_up(*saved):
                whole = (values.astype(int).tolist() for values in (X[0], low, high))
                columns = map(Column, _USUAL, *whole, saved.tolist(), strict=True)
                return cls(seed, list(columns), float(cuts[0]))

    @property
    def average_cuts(self) -> float:
        return c(ROWS)

    @property
    def cuts_saved(self) -> float:
        return self.average_cuts - self.path_length

    @property
    def sum_written(self) -> str:
        """The columns' cuts as a sum, in which adding a negative number is subtracting."""
        terms = " + ".join(f"{column.cuts_saved:z.2f}" for column in self.columns)
        return terms.replace("+ -", "− ").replace("-", "−")

    @property
    def main(self) -> Column:
        return max(self.columns, key=lambda column: column.cuts_saved)

    @property
    def link(self) -> Link:
        """The lesson's own table, as a model of such sentences."""
        return {"lesson": "explain", "seed": self.seed}


def _adds_up(*saved: float) -> bool:
    return survives_rounding(lambda *parts: sum(parts), *saved) and survives_rounding(
        lambda cuts, *parts: cuts - sum(parts), c(ROWS), *saved
    )

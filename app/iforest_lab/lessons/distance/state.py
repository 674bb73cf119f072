"""One point, judged by a few cuts and by its distance to every other point."""

from typing import Any, ClassVar

import numpy as np
import param

from iforest import IsolationForest, Tree, datasets
from iforest.utils.arrays import Floats, Ints
from iforest_lab.compute.jobs import Job
from iforest_lab.compute.sweeps import Sweep
from iforest_lab.lessons.distance.costs import Cost, cost, memory_of, times
from iforest_lab.lessons.shared.staged import StagedLesson
from iforest_lab.ui.lesson import TRANSIENT, action, choice, derived_from


class Distance(StagedLesson):
    """The cost curves run as far as n, so they grow as n is raised."""

    key = "distance"
    SIZES = tuple(2**power for power in range(5, 15))
    METHODS = "forest", "neighbours"
    K, TREES = 5, 100
    MOST_DRAWN = 4096  # More would look the same, and hold up the browser.
    BEFORE: ClassVar = {"n": 1024, "point": "middle"}
    AFTER: ClassVar = {"n": SIZES[-1]}

    n = param.Integer(default=4096, bounds=(SIZES[0], SIZES[-1]))
    point = choice(["outlier", "middle"])
    tree = param.Integer(default=1, bounds=(1, TREES))
    timing: param.Parameter[Job[tuple[float, float]] | None] = param.Parameter(
        None, precedence=TRANSIENT
    )

    @derived_from("n", "seed")
    def X(self) -> Floats:
        return datasets.blob(self.n, seed=self.seed).X

    @derived_from("n", "seed", "point")
    def row(self) -> int:
        """A planted outlier, or the point nearest the centre."""
        return len(self.X) - 1 if self.point == "outlier" else int(np.hypot(*self.X.T).argmin())

    @derived_from("n", "seed")
    def forest(self) -> IsolationForest:
        return IsolationForest(self.TREES, random_state=self.seed).fit(self.X)

    @derived_from("forest", "tree")
    def shown(self) -> Tree:
        return self.forest.trees[int(self.tree) - 1]

    @derived_from("shown", "row")
    def path(self) -> list[int]:
        """The nodes from the shown tree's root to the point's leaf."""
        return self.shown.path(self.shown.leaves(self.X[self.row])[0])

    @derived_from("forest", "row")
    def comparisons(self) -> int:
        """The cuts that the point meets in all the trees."""
        return sum(int(tree.depth[tree.leaves(self.X[self.row])[0]]) for tree in self.forest.trees)

    @derived_from("forest", "row")
    def score(self) -> float:
        return float(self.forest.anomaly_score(self.X[self.row])[0])

    @derived_from("forest", "row")
    def neighbours(self) -> tuple[Ints, float]:
        """The point's nearest others, and their mean distance."""
        distances = np.hypot(*(self.X - self.X[self.row]).T)
        rows = distances.argsort()[1 : self.K + 1]
        return rows, float(distances[rows].mean())

    @property
    def model_bytes(self) -> int:
        return memory_of(self.forest)

    @property
    def sizes(self) -> list[int]:
        """Where the costs are measured."""
        return [*(size for size in self.SIZES if size < self.n), self.n]

    @derived_from("n", "seed")
    def sweep(self) -> Sweep[tuple[str, int], Cost]:
        """By method and n."""
        tasks = {(method, n): (method, n, self.seed) for n in self.sizes for method in self.METHODS}
        return self.sweep_of(cost, tasks)

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.sweep, self.timing] if self.timing else [self.sweep]

    @property
    def in_progress(self) -> Job[Any]:
        """The work that the progress bar follows."""
        return self.timing if self.timing and self.sweep.done else self.sweep

    def cost_of(self, method: str, n: int) -> Cost | None:
        return self.sweep.of.get((method, n))

    @derived_from("seed")
    def small_and_large(self) -> list[Distance]:
        """The ordinary point among few and among many, for the prediction."""
        return [
            Distance(seed=self.seed, **{**self.BEFORE, **changed}) for changed in ({}, self.AFTER)
        ]

    @param.depends("n", "seed", watch=True)
    def _drop_timing(self) -> None:
        self.timing = None

    @action
    def time_both(self) -> None:
        self.cancel(False)
        self.timing = Job(times(self.n, self.seed))

    @action
    def advance(self, by: int) -> None:
        self.n = self.next_stop(self.SIZES, self.n, by)

    @action
    def new_tree(self) -> None:
        self.tree = self.tree % self.TREES + 1

    @action
    def try_few(self) -> None:
        self.set_up(n=64, point="outlier")

    @action
    def try_many(self) -> None:
        self.set_up(n=self.SIZES[-1], point="outlier")

    @action
    def try_middle(self) -> None:
        self.set_up(n=2048, point="middle")

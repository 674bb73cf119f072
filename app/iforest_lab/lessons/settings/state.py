"""One dial at a time, with the others at the paper's defaults."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
import param

from iforest import IsolationForest, auc
from iforest.arrays import Floats
from iforest_lab import sets
from iforest_lab.jobs import Job
from iforest_lab.lessons.base import action, choice, derived_from
from iforest_lab.lessons.real import RealDataLesson
from iforest_lab.lessons.settings.trials import HEIGHTS, Heights, Trial, heights, trial
from iforest_lab.measuring import in_turn, this_first


class Spread(NamedTuple):
    """One setting, over the seeds."""

    mean: float  # AUC
    low: float
    high: float
    ms: float  # the median, which one slow run does not move


class Settings(RealDataLesson):
    """Trees and psi are tried on a real set, and the height limit on made-up points."""

    key = "settings"
    STOPS: ClassVar = {
        "trees": (1, 2, 5, 10, 20, 50, 100, 200, 500),
        "psi": tuple(2**power for power in range(1, 12)),
        "height": HEIGHTS,
    }
    USUAL: ClassVar = {"trees": 100, "psi": 256}
    SEEDS = 5

    dial = choice(STOPS)
    train = choice(["all", "normal"])
    trees = param.Integer(default=10, bounds=(1, STOPS["trees"][-1]))
    psi = param.Integer(default=256, bounds=(2, STOPS["psi"][-1]))
    height = param.Integer(default=8, bounds=(1, HEIGHTS[-1]))

    @property
    def value(self) -> int:
        """Where the chosen dial stands."""
        return int(getattr(self, self.dial))

    @property
    def trainings(self) -> list[str]:
        """Training on normal rows is shown beside training on all."""
        return ["normal", "all"] if self.train == "normal" else ["all"]

    def curve(self, train: str) -> dict[int, Spread]:
        """The settings of the dial whose seeds are all in."""
        curve = {}
        for value in sorted({*self.STOPS[self.dial], self.value}):
            tasks = self._tasks(train, value)
            if all(task in self._filed for task in tasks):
                areas, seconds = np.transpose([self._filed[task] for task in tasks])
                curve[value] = Spread(
                    areas.mean(), areas.min(), areas.max(), 1e3 * float(np.median(seconds))
                )
        return curve

    @property
    def experiment(self) -> Job[Any]:
        return self.limits if self.dial == "height" else self._sweep

    @derived_from("train", "seed")
    def limits(self) -> Job[Heights]:
        """Moving the height limit starts no work: every limit is read from one forest."""
        return Job(heights(self.train, self.seed))

    @derived_from("train", "seed", "height", "_limits_done")
    def map(self) -> Floats | None:
        return self.limits.result.map(self.height) if self.limits.result else None

    @property
    def _limits_done(self) -> bool:
        return self.limits.done

    @derived_from("data", "here", "dial", "value", "train", "seed")
    def _sweep(self) -> Job[None]:
        values = this_first(self.STOPS[self.dial], self.value) if self.here else []
        tasks = [t for value in values for by in self.trainings for t in self._tasks(by, value)]
        return Job(in_turn(tasks, trial, self._filed))

    @derived_from("data", "seed")
    def _filed(self) -> dict[object, Trial]:
        return {}

    def _tasks(self, train: str, value: int) -> list[tuple[object, ...]]:
        dials = self.USUAL | {self.dial: value}
        seeds = range(self.seed, self.seed + self.SEEDS)
        return [(self.data, train, dials["trees"], dials["psi"], seed) for seed in seeds]

    @derived_from("seed")
    def more_trees(self) -> tuple[float, float]:
        """AUC on Ionosphere with the usual number of trees and with the most."""
        X, is_anomaly = sets.load("ionosphere")
        forest = IsolationForest(self.STOPS["trees"][-1], random_state=self.seed).fit(X)
        first = forest.split(forest.n_estimators // self.USUAL["trees"])[0]
        return auc(is_anomaly, first.anomaly_score(X)), auc(is_anomaly, forest.anomaly_score(X))

    @action
    def advance(self, by: int) -> None:
        setattr(self, self.dial, self.next_stop(self.STOPS[self.dial], self.value, by))

    @action
    def try_small(self) -> None:
        self.set_up(dial="psi", data="breastw", train="all", psi=16)

    @action
    def try_low(self) -> None:
        self.set_up(dial="height", train="all", height=1)

    @action
    def try_normal(self) -> None:
        self.set_up(dial="trees", data="ionosphere", train="normal", trees=100)

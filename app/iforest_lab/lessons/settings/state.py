"""One dial at a time, with the others at the paper's defaults."""

from itertools import product
from typing import Any, ClassVar, NamedTuple

import numpy as np
import param

from iforest.utils.arrays import Floats
from iforest_lab import sets
from iforest_lab.compute.jobs import Job
from iforest_lab.compute.score_maps import score_map
from iforest_lab.compute.sweeps import Sweep, this_first
from iforest_lab.lessons.settings.trials import FRAME, HEIGHTS, Heights, Trial, heights, trial
from iforest_lab.lessons.shared.real_data import RealDataLesson
from iforest_lab.lessons.shared.staged import StagedLesson
from iforest_lab.ui.lesson import action, choice, derived_from


class Spread(NamedTuple):
    """One setting, over the seeds."""

    mean: float  # AUC
    low: float
    high: float
    ms: float  # the median, which one slow run does not move


class Settings(StagedLesson, RealDataLesson):
    """Trees and psi are tried on a real set, and the height limit on made-up points."""

    key = "settings"
    STOPS: ClassVar = {
        "trees": (1, 2, 5, 10, 20, 50, 100, 200, 500),
        "psi": tuple(2**power for power in range(1, 12)),
        "height": HEIGHTS,
    }
    USUAL: ClassVar = {"trees": 100, "psi": 256}
    SEEDS = 5
    ASKED_TREES = 10, 100, 500
    BEFORE: ClassVar = {
        "data": "ionosphere",
        "dial": "trees",
        "train": "all",
        "trees": ASKED_TREES[0],
    }
    AFTER: ClassVar = {"trees": ASKED_TREES[-1]}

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
        """The settings of the dial whose seeds are all in. A question hides the rest of it."""
        curve, found = {}, self._sweep.of
        for value in sorted({*self.STOPS[self.dial], self.value}):
            if self.is_asking and value > self.value:
                break
            if all((value, train, i) in found for i in range(self.SEEDS)):
                areas, seconds = np.transpose([found[value, train, i] for i in range(self.SEEDS)])
                curve[value] = Spread(
                    areas.mean(), areas.min(), areas.max(), 1e3 * float(np.median(seconds))
                )
        return curve

    @property
    def experiment(self) -> Job[Any]:
        return self.at_each_height if self.dial == "height" else self._sweep

    @derived_from("train", "seed")
    def at_each_height(self) -> Job[Heights]:
        """Moving the height limit starts no work: every limit is read from one forest."""
        return Job(heights(self.train, self.seed))

    @derived_from("train", "seed", "height", "_heights_done")
    def map(self) -> Floats | None:
        found = self.at_each_height.result
        return score_map(found.forest, FRAME, self.height) if found else None

    @property
    def _heights_done(self) -> bool:
        return self.at_each_height.done

    @derived_from("data", "here", "dial", "value", "train", "seed")
    def _sweep(self) -> Sweep[tuple[int, str, int], Trial]:
        """By the dial's value, the training, and which of the seeds."""
        values = this_first(self.STOPS[self.dial], self.value) if self.here else []
        tasks = {}
        for value, train, i in product(values, self.trainings, range(self.SEEDS)):
            dials = self.USUAL | {self.dial: value}
            tasks[value, train, i] = self.data, train, dials["trees"], dials["psi"], self.seed + i
        return self.sweep_of(trial, tasks)

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.more_trees, *super().jobs] if self.shows_reveal else super().jobs

    @derived_from("seed")
    def more_trees(self) -> Sweep[tuple[int, int], Trial]:
        """The question's experiment, by trees and seed, wherever the controls have moved since."""
        data, psi = self.BEFORE["data"], self.USUAL["psi"]
        tasks = {
            (trees, i): (data, "all", trees, psi, self.seed + i)
            for trees, i in product(self.ASKED_TREES, range(self.SEEDS))
        }
        return Sweep(trial, tasks, {})

    @property
    def training_rows(self) -> int:
        """How many rows the trees draw their samples from."""
        is_anomaly = sets.load(self.data).is_anomaly
        return int(np.sum(~is_anomaly)) if self.train == "normal" else len(is_anomaly)

    @property
    def is_capped(self) -> bool:
        """Whether a tree asks for more rows than there are."""
        wanted = self.psi if self.dial == "psi" else self.USUAL["psi"]
        return bool(wanted > self.training_rows)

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

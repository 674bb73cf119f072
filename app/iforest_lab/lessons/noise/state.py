"""A real set, with more and more columns that mean nothing."""

from typing import Any, ClassVar

import param

from iforest_lab.compute.jobs import Job
from iforest_lab.compute.sweeps import Sweep, this_first
from iforest_lab.lessons.noise.trials import DRAWN_LEVELS, DRAWN_TREES, Trial, trial
from iforest_lab.lessons.shared.real_data import RealDataLesson
from iforest_lab.lessons.shared.staged import StagedLesson
from iforest_lab.sets.loading import SAMPLE_ROWS
from iforest_lab.ui.lesson import action, choice, derived_from


class Noise(StagedLesson, RealDataLesson):
    """The curve for selection by kurtosis appears once it is switched on."""

    key = "noise"
    COUNTS = 0, 2, 4, 8, 16, 32, 64, 128, 256, 506  # The paper pads six columns to 512.
    SAMPLE_ROWS, DRAWN_TREES, DRAWN_LEVELS = SAMPLE_ROWS, DRAWN_TREES, DRAWN_LEVELS
    BEFORE: ClassVar = {"data": "breastw", "noise": 0, "kind": "uniform", "columns": "random"}
    AFTER: ClassVar = {"noise": COUNTS[-1]}

    data = choice(RealDataLesson.SETS, default="breastw")
    noise = param.Integer(default=32, bounds=(0, COUNTS[-1]))
    kind = choice(["uniform", "heavy"])
    columns = choice(["random", "kurtosis"])

    @property
    def rules(self) -> list[str]:
        """The ways of choosing columns that are on the plot."""
        return ["random", "kurtosis"] if self.columns == "kurtosis" else ["random"]

    @property
    def shown(self) -> Trial | None:
        return self.curve(self.columns).get(self.noise)

    def curve(self, rule: str) -> dict[int, Trial]:
        """By the number of noise columns, as far as measured. A question hides the rest of it."""
        most = self.noise if self.is_asking else self.COUNTS[-1]
        trials = sorted(self.experiment.of.items())
        return {n: found for (n, by), found in trials if by == rule and n <= most}

    @derived_from("data", "here", "noise", "kind", "columns", "seed")
    def experiment(self) -> Sweep[tuple[int, str], Trial]:
        """By the number of noise columns and the rule."""
        tasks = {
            (count, rule): (self.data, self.kind, rule, count, self.seed)
            for count in (this_first(self.COUNTS, self.noise) if self.here else [])
            for rule in reversed(self.rules)
        }
        return self.sweep_of(trial, tasks)

    @derived_from("seed")
    def drowned(self) -> Job[Trial]:
        """The question's experiment, wherever the controls have moved since."""
        return Job(trial("breastw", "uniform", "random", self.COUNTS[-1], self.seed))

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.drowned, *super().jobs] if self.shows_reveal else super().jobs

    @action
    def advance(self, by: int) -> None:
        self.noise = self.next_stop(self.COUNTS, self.noise, by)

    @action
    def try_rescue(self) -> None:
        self.set_up(data="breastw", noise=self.COUNTS[-1], kind="uniform", columns="kurtosis")

    @action
    def try_heavy(self) -> None:
        self.set_up(data="breastw", noise=32, kind="heavy", columns="kurtosis")

    @action
    def try_paper(self) -> None:
        self.set_up(data="mammography", noise=self.COUNTS[-1], kind="uniform", columns="kurtosis")

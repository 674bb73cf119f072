"""The same points, judged by forests that see more or fewer of them."""

from collections.abc import Sequence
from typing import Any

import param

from iforest.datasets import Labelled
from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.lessons.subsample.trials import PRESETS, N, Trial, dataset, trial
from iforest_lab.ui.lesson import Lesson, action, choice, derived_from


class Subsample(Lesson):
    """The curve of AUC against psi fills in a size at a time, after the first picture."""

    key = "subsample"
    SIZES = tuple(2**power for power in range(2, 13))
    TOGGLE = N, 256  # the full sample, and the paper's default
    PAPER_AUC = ((N, 0.67), (128, 0.91))  # as printed in the paper, for its own Mulcross sample

    preset = choice(PRESETS)
    psi = param.Integer(default=N, bounds=(SIZES[0], N))

    @property
    def recipe(self) -> dict[str, float]:
        return PRESETS[self.preset]

    @property
    def data(self) -> Labelled:
        return dataset(self.preset, self.seed)

    @derived_from("preset", "seed", "psi")
    def trial(self) -> Trial:
        return self.run(self.psi)

    @derived_from("preset", "seed")
    def curve(self) -> dict[int, float]:
        """The AUC at each psi tried so far."""
        return {}

    @derived_from("preset", "seed", "psi")
    def running_trial(self) -> Job[None]:
        """The trial on screen. As a job, it does not hold up other visitors."""
        return Job(self._try([self.psi]))

    @derived_from("preset", "seed")
    def sweep(self) -> Job[None]:
        """Trying every size."""
        return Job(self._try(self.SIZES))

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.running_trial, self.sweep]

    def run(self, psi: int) -> Trial:
        """The trial at one psi, which also goes on the curve."""
        result = trial(self.preset, self.seed, psi)
        self.curve[psi] = result.auc
        return result

    @action
    def advance(self, by: int) -> None:
        """On from the full sample to smaller ones."""
        self.psi = self.next_stop([4, 16, 64, 256, N], self.psi, -by)

    @action
    def try_paper(self) -> None:
        self.set_up(preset="paper", psi=128)

    @action
    def try_tiny(self) -> None:
        self.set_up(preset="plain", psi=4)

    def _try(self, sizes: Sequence[int]) -> Steps[None]:
        for done, psi in enumerate(sizes):
            if done:
                yield done / len(sizes)
            self.run(psi)

"""The same points, judged by forests that see more or fewer of them."""

import param

from iforest.datasets import Labelled
from iforest_lab.lessons.base import Lesson, action, derived_from
from iforest_lab.lessons.subsample.trials import PRESETS, N, Trial, dataset, trial


class Subsample(Lesson):
    """The curve of AUC against psi fills in a size at a time, so the first picture is not held up."""

    key = "subsample"
    SIZES = tuple(2**power for power in range(2, 13))
    PAPER_AUC = ((N, 0.67), (128, 0.91))  # as printed in the paper, for its own Mulcross sample

    preset = param.Selector(objects=list(PRESETS))
    psi = param.Integer(default=N, bounds=(SIZES[0], N))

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

    @property
    def tick_after(self) -> int | None:
        return 0 if self._untried() else None

    def run(self, psi: int) -> Trial:
        """The trial at one psi, which also goes on the curve."""
        result = trial(self.preset, self.seed, psi)
        self.curve[psi] = result.auc
        return result

    @action
    def tick(self) -> None:
        for psi in self._untried()[:1]:
            self.run(psi)

    @action
    def try_paper(self) -> None:
        self.set_up(preset="paper", psi=128)

    @action
    def try_tiny(self) -> None:
        self.set_up(preset="plain", psi=4)

    def _untried(self) -> list[int]:
        return [psi for psi in self.SIZES if psi not in self.curve]

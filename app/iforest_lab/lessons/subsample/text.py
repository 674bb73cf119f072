"""What the page says about what was caught, masked and swamped."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup

from iforest_lab.lessons.subsample.state import Subsample
from iforest_lab.lessons.subsample.trials import N
from iforest_lab.messages import number, say, trimmed
from iforest_lab.ui.text import Text


class SubsampleText(Text[Subsample]):
    RIGHT_GUESS = "b"

    def __init__(self, lesson: Subsample) -> None:
        super().__init__(lesson)
        self._anomalies = int(lesson.data.is_anomaly.sum())

    def status(self) -> Iterator[Markup]:
        psi = self.lesson.psi
        key = "subsample.status.full" if psi == N else "subsample.status.sample"
        yield say(key, psi=trimmed(psi), each=trimmed(self._anomalies / 2 * psi / N))
        yield say("subsample.status.result", anomalies=self._anomalies, **self.counts)

    def reveal(self) -> Markup:
        full, sample = (self.lesson.run(psi).caught.sum() for psi in self.lesson.TOGGLE)
        return say("subsample.predict.reveal", anomalies=self._anomalies, full=full, sample=sample)

    def snippet_values(self) -> dict[str, object]:
        return {
            "recipe": ", ".join(f"{name}={value}" for name, value in self.lesson.recipe.items())
        }

    @cached_property
    def counts(self) -> dict[str, int]:
        trial = self.lesson.trial
        return {name: int(getattr(trial, name).sum()) for name in ("caught", "masked", "swamped")}

    def share(self, outcome: str) -> float:
        """As a percentage of the number of anomalies."""
        return 100 * self.counts[outcome] / self._anomalies

    @property
    def judged(self) -> Markup:
        return say("subsample.judged", count=self.counts["caught"] + self.counts["swamped"])

    @property
    def seen_plot(self) -> Markup:
        odd = self.lesson.data.is_anomaly[self.lesson.trial.sample].sum()
        return say("subsample.seen_plot", psi=trimmed(self.lesson.psi), odd=odd)

    @property
    def curve_plot(self) -> Markup:
        auc, curve = number(self.lesson.trial.auc, 3), self.lesson.curve
        return say(
            "subsample.curve_plot", auc=auc, best=max(reversed(curve), key=curve.__getitem__)
        )

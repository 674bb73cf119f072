"""What the page says about what the noise has done."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup

from iforest_lab.lessons.noise.state import Noise
from iforest_lab.lessons.shared.real_data_text import RealDataText
from iforest_lab.lessons.shared.staged import counted, while_asking
from iforest_lab.messages import number, percent, say


class NoiseText(RealDataText[Noise]):
    RIGHT_GUESS = "c"
    TELLS_WHILE_ASKING = True
    _NOTICEABLE = 2  # a change of AUC, in hundredths

    def status(self) -> Iterator[Markup]:
        lesson, now = self.lesson, self.lesson.shown
        if lesson.is_asking:
            yield from while_asking(lesson)
        elif not lesson.here:
            yield self.trouble
        elif not now:
            yield self.unfinished
        elif lesson.noise == 0:
            yield say("noise.status.clean", **self.facts)
        else:
            yield say("noise.status.added", **self.facts)
            yield say(f"noise.status.{lesson.columns}", **self.facts)
            if lesson.columns == "kurtosis" and (blind := lesson.curve("random").get(lesson.noise)):
                # The verdict must follow from the two figures as they are shown.
                gain = round(100 * (round(now.auc, 2) - round(blind.auc, 2)))
                effect = (
                    "same" if abs(gain) <= self._NOTICEABLE else "helps" if gain > 0 else "hurts"
                )
                yield say(f"noise.status.{effect}", blind=number(blind.auc))

    def reveal(self) -> Markup:
        if not (trial := self.lesson.drowned.result):
            return say("practice.waiting")
        return say("noise.predict.reveal", wasted=percent(trial.wasted), auc=number(trial.auc))

    @cached_property
    def facts(self) -> dict[str, object]:
        """Empty until the trial on screen is in."""
        lesson, real = self.lesson, self.lesson.entry.columns
        if not (now := lesson.shown):
            return {}
        return {
            "name": self.title(lesson.data),
            "count": lesson.noise,
            "real": counted("real_columns", real),
            "auc": number(now.auc),
            "wasted": percent(now.wasted),
            "kept": now.allowed[:real].sum(),
        }

    @property
    def auc_without_noise(self) -> str | None:
        clean = self.lesson.curve("random").get(0)
        return number(clean.auc) if clean else None

    def description(self, plot: str) -> Markup:
        return say(f"noise.{plot}_plot", **self.facts) if self.facts else say("practice.waiting")

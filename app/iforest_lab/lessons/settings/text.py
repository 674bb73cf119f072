"""What the page says about the dial that is being turned."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup

from iforest_lab.lessons.settings.state import Settings
from iforest_lab.lessons.shared.real_data_text import RealDataText
from iforest_lab.lessons.shared.staged import counted, measured, while_asking
from iforest_lab.messages import number, say, trimmed


def milliseconds(ms: float) -> str:
    return measured(ms, 1 if ms < 10 else 0)


class SettingsText(RealDataText[Settings]):
    """For the height limit there are `counts`; for the other dials, a `spread` of AUC."""

    RIGHT_GUESS = "c"
    TELLS_WHILE_ASKING = True

    def status(self) -> Iterator[Markup]:
        lesson = self.lesson
        if lesson.is_asking:
            yield from while_asking(lesson)
        elif self.counts:
            yield say("settings.status.height", **self.counts)
        elif lesson.dial != "height" and not lesson.here:
            yield self.trouble
        elif not self.spread:
            yield self.unfinished
        else:
            yield say(f"settings.status.{lesson.dial}", **self.spread)
            if lesson.train == "normal" and (mixed := lesson.curve("all").get(lesson.value)):
                yield say("settings.status.normal", mean=number(mixed.mean, 3))
            if lesson.is_capped:
                rows = counted("rows", lesson.training_rows)
                yield say(f"settings.status.capped.{lesson.train}", rows=rows)

    def reveal(self) -> Markup:
        lesson, trials = self.lesson, self.lesson.more_trees
        if not trials.done:
            return say("practice.waiting")
        few, usual, most = (
            number(sum(trials.of[trees, i].auc for i in range(lesson.SEEDS)) / lesson.SEEDS, 3)
            for trees in lesson.ASKED_TREES
        )
        return say("settings.predict.reveal", few=few, usual=usual, most=most)

    def snippet_values(self) -> dict[str, object]:
        lesson = self.lesson
        dials = lesson.USUAL | {lesson.dial: lesson.value}
        return {"dials": dials, "seeds": range(lesson.seed, lesson.seed + lesson.SEEDS)}

    @cached_property
    def counts(self) -> dict[str, int]:
        """Empty until they are in."""
        height = self.lesson.height
        if self.lesson.dial != "height" or not (found := self.lesson.at_each_height.result):
            return {}
        cluster, scatter = found.caught(height, "cluster"), found.caught(height, "scattered")
        flagged = int(found.flagged[height].sum())
        return {
            "height": height,
            "cluster": cluster,
            "clustered": found.count("cluster"),
            "scatter": scatter,
            "scattered": found.count("scattered"),
            "flagged": flagged,
            "false_alarms": flagged - cluster - scatter,
        }

    @cached_property
    def spread(self) -> dict[str, object]:
        """Empty until it is in."""
        lesson = self.lesson
        if lesson.dial == "height" or not (now := lesson.curve(lesson.train).get(lesson.value)):
            return {}
        return {
            "name": self.title(lesson.data),
            "value": trimmed(lesson.value),
            "count": lesson.value,
            "mean": number(now.mean, 3),
            "low": number(now.low, 3),
            "high": number(now.high, 3),
            "ms": milliseconds(now.ms),
            "seeds": lesson.SEEDS,
        }

    @property
    def quality_plot(self) -> Markup:
        return self._describe("settings.caught_plot", "settings.auc_plot")

    @property
    def side_plot(self) -> Markup:
        return self._describe("settings.map_plot", "settings.time_plot")

    def _describe(self, with_counts: str, with_spread: str) -> Markup:
        if self.counts:
            return say(with_counts, **self.counts)
        return say(with_spread, **self.spread) if self.spread else say("practice.waiting")

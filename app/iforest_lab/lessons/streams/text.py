"""What the page says about what the detectors have caught."""

from collections.abc import Iterator

from markupsafe import Markup

from iforest_lab.lessons.shared.real_data_text import RealDataText
from iforest_lab.lessons.streams import detectors
from iforest_lab.lessons.streams.state import Streams
from iforest_lab.messages import number, percent, say, trimmed


class StreamsText(RealDataText[Streams]):
    RIGHT_GUESS = "c"

    def status(self) -> Iterator[Markup]:
        """It speaks of the latest event and not of each step, so it can be read while playing."""
        lesson, run = self.lesson, self.lesson.run
        if not lesson.here:
            yield self.trouble
        elif not run:
            yield say("streams.scoring")
        elif not self._warmed_up:
            yield say("streams.status.warming", rows=lesson.setup.window)
        elif lesson.is_real:
            a, b, c = lesson.caught
            yield say("streams.status.real", windows=len(lesson.events), a=a, b=b, c=c)
        else:
            yield from self._latest_event(run)
            for refit in lesson.refits[-1:]:
                day, share = lesson.day(refit.step - 1), percent(refit.anomaly_rate)
                yield say("streams.status.refit", day=day, share=share)

    def _latest_event(self, run: detectors.Run) -> Iterator[Markup]:
        lesson = self.lesson
        if not lesson.events:
            yield say("streams.status.quiet")
            return
        event = lesson.events[-1]
        caught = run.caught(event, lesson.step).sum()
        yield say(f"streams.status.{event.kind}", day=lesson.day(event.start), caught=caught)
        if event.kind == "outage":
            yield say(f"streams.status.outage_{lesson.features}")
        elif event.kind == "drift" and lesson.features == "spread":
            yield say("streams.status.drift_spread")
        elif event.kind == "drift" or not lesson.refits:
            yield say(f"streams.status.after_{event.kind}")

    def reveal(self) -> Markup:
        if not (caught := self.lesson.reveal.result):
            return say("lab.working")
        return say("streams.predict.reveal", raw=caught[0], spread=caught[1])

    def snippet_values(self) -> dict[str, object]:
        setup = self.lesson.setup
        step = max(self.lesson.step, setup.window + setup.lag + 1)  # the first with a score
        return {"setup": setup, "step": step, "shingle": setup.lag + 1, "detectors": detectors}

    @property
    def day(self) -> Markup:
        return say("streams.day", day=self.lesson.day(max(self.lesson.step - 1, 0)))

    @property
    def tally(self) -> list[tuple[str, str, str]]:
        """Each detector, with the events that it has caught and its false alarms."""
        lesson = self.lesson
        if not (run := lesson.run):
            return [(name, "…", "…") for name in detectors.DETECTORS]
        caught = [say("streams.out_of", part=n, whole=len(lesson.events)) for n in lesson.caught]
        false_alarms = map(trimmed, run.false_alarms(lesson.step))
        return list(zip(detectors.DETECTORS, caught, false_alarms, strict=True))

    def how_it_works(self, detector: str) -> Markup:
        share = percent(detectors.DRIFT_RATE)
        return say(f"streams.how.{detector}", threshold=detectors.THRESHOLD, share=share)

    def latest_score(self, detector: str) -> Markup | None:
        if not (run := self.lesson.run) or not self._warmed_up:
            return None
        i = detectors.DETECTORS.index(detector)
        score, line = number(run.scores[i, self.lesson.step - 1]), number(run.lines[i])
        return say("streams.how.now", score=score, line=line)

    @property
    def about_the_line(self) -> Markup:
        key = "streams.how.line_real" if self.lesson.is_real else "streams.how.line"
        return say(key, share=trimmed(100 * self.lesson.source.alarm_share))

    @property
    def _warmed_up(self) -> bool:
        return bool(self.lesson.step > self.lesson.setup.window + self.lesson.setup.lag)

"""What the page says about what the detectors have caught."""

from collections.abc import Iterator

from markupsafe import Markup

from iforest_lab.lessons.shared.real_data_text import RealDataText
from iforest_lab.lessons.streams import detectors
from iforest_lab.lessons.streams.state import Streams
from iforest_lab.lessons.streams.tally import Tally, Trial
from iforest_lab.messages import number, percent, say, trimmed


class StreamsText(RealDataText[Streams]):
    RIGHT_GUESS = "c"
    TELLS_WHILE_ASKING = True

    def status(self) -> Iterator[Markup]:
        """It speaks of the latest event and not of each step, so it can be read while playing."""
        lesson, tally = self.lesson, self.lesson.tally
        if not lesson.here:
            if any(job.cancelled for job in lesson.jobs):
                yield say("lab.cancelled")
            yield self.trouble
        elif lesson.experiment.cancelled:
            yield say("streams.status.cancelled", resume=say("lab.resume"))
        elif lesson.is_asking:
            yield say("streams.status.asking")
        elif not tally:
            yield say("streams.scoring")
        elif not self._warmed_up:
            yield say("streams.status.warming", count=lesson.setup.window)
        elif lesson.is_real:
            (a, b, c), events = tally.caught(lesson.step), len(tally.counted(lesson.step))
            yield say("streams.status.real", events=events, a=a, b=b, c=c)
        else:
            yield from self._latest_event(tally)
            for refit in lesson.refits[-1:]:
                day, share = lesson.day(refit.step - 1), percent(refit.anomaly_rate)
                yield say("streams.status.refit", day=day, share=share, score=detectors.THRESHOLD)

    def _latest_event(self, tally: Tally) -> Iterator[Markup]:
        lesson = self.lesson
        if not (begun := tally.begun(lesson.step)):
            yield say("streams.status.quiet")
            return
        trial = begun[-1]
        event = say(f"streams.event.{trial.event.kind}", day=lesson.day(trial.event.start))
        if trial.excuse:
            yield say(f"streams.excuse.{trial.excuse}", event=event)
        else:
            caught = int(tally.catchers(trial, lesson.step).sum())
            yield say("streams.status.caught", event=event, count=caught)
            yield self._comment(tally, trial, caught)

    def _comment(self, tally: Tally, trial: Trial, caught: int) -> Markup:
        """It is chosen by what the detectors did, and not by what they usually do."""
        lesson, (kind, start, stop) = self.lesson, trial.event
        lag, by_all = lesson.setup.lag, caught == len(detectors.DETECTORS)
        if lesson.step < stop + lag and not (by_all and kind == "spike"):
            return say("streams.comment.under_way")
        if kind == "outage" and lesson.features == "raw":
            key = "raw_by_luck" if caught else "raw_flat"
        elif kind == "outage" and lesson.features == "shingles":
            flat = trial._replace(rows=trial.rows[trial.rows >= start + lag])
            key = "shingle_rang" if tally.catchers(flat, stop).any() else "shingle_flat"
        elif not by_all:
            key = "below_line"
        elif kind == "spike":
            key = "spike"
        elif lesson.features == "spread":
            key = f"spread_{kind}"
        elif count := sum(tally.false_alarms(lesson.step, since=stop)):
            return say("streams.comment.ringing", count=count)
        else:
            key = "drift"
        return say(f"streams.comment.{key}")

    def reveal(self) -> Markup:
        job = self.lesson.reveal
        if job.result is None:
            return say("lab.cancelled" if job.cancelled else "lab.working")
        if job.result:
            return say("streams.predict.lucky", count=job.result)
        return say("streams.predict.reveal")

    def snippet_values(self) -> dict[str, object]:
        setup = self.lesson.setup
        step = max(self.lesson.step, setup.warm_up + 1)  # the first with a score
        return {"setup": setup, "step": step, "shingle": setup.lag + 1, "detectors": detectors}

    @property
    def day(self) -> Markup:
        return say("streams.day", day=self.lesson.day(max(self.lesson.step - 1, 0)))

    @property
    def tally(self) -> list[tuple[str, str, str]]:
        """Each detector, with the events that it has caught and its false alarms."""
        lesson = self.lesson
        if not (tally := lesson.tally):
            return [(name, "…", "…") for name in detectors.DETECTORS]
        whole = len(tally.counted(lesson.step))
        caught = [say("streams.out_of", part=n, whole=whole) for n in tally.caught(lesson.step)]
        false_alarms = map(trimmed, tally.false_alarms(lesson.step))
        return list(zip(detectors.DETECTORS, caught, false_alarms, strict=True))

    @property
    def some_uncounted(self) -> bool:
        tally = self.lesson.tally
        return bool(tally and any(trial.excuse for trial in tally.begun(self.lesson.step)))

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
        return bool(self.lesson.step > self.lesson.setup.warm_up)

"""Playing back three detectors' run over a series."""

import time
from typing import Any, ClassVar

import numpy as np
import param

from iforest.streaming.traffic import LENGTHS, STEPS, Event, Series
from iforest.utils.arrays import Floats
from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.lessons.shared.real_data import RealDataLesson
from iforest_lab.lessons.streams.detectors import (
    DETECTORS,
    FEATURES,
    Refit,
    Run,
    Setup,
    memories,
    watch,
)
from iforest_lab.lessons.streams.series import MAX_INJECTED, SOURCES, Source, load, read_events
from iforest_lab.lessons.streams.tally import Tally
from iforest_lab.messages import RefusalError
from iforest_lab.sets.catalogue import SERIES
from iforest_lab.ui.lesson import Animation, action, choice, derived_from

_TICK_SECONDS = 1 / 20
_WINDOW, _REAL_WINDOW = 40, 256
_OPENS_AT = {"traffic": 150, "quiet": 84}  # A real series opens at its end.
_ASKS_AT = 120  # just after the eventful month's outage


class Streams(RealDataLesson):
    """`step` is only an index into a finished run, so playing costs no work."""

    key = "streams"
    SETS, DETECTORS, KINDS = SERIES, DETECTORS, tuple(LENGTHS)
    BEFORE: ClassVar = {"step": _ASKS_AT}
    WHILE_ASKING: ClassVar = {"next_seed"}

    data = choice(SOURCES)
    features = choice(FEATURES)
    window = param.Integer(default=_WINDOW, bounds=(16, 80), doc="Rows, for the made-up series.")
    injected = param.String(default="", doc="The learner's own events.")
    step = param.Integer(
        default=_OPENS_AT["traffic"], bounds=(0, STEPS), doc="The values that have arrived."
    )

    _due = 0.0  # when the next tick should come

    @property
    def source(self) -> Source:
        return SOURCES[self.data]

    @property
    def is_real(self) -> bool:
        return bool(self.source.windows)

    @property
    def setup(self) -> Setup:
        if self.is_real:
            return Setup(self.data, self.seed, self.features, _REAL_WINDOW)
        return Setup(self.data, self.seed, self.features, self.window, self.injected)

    @derived_from("setup", "here")
    def series(self) -> Series:
        """Empty until it has been downloaded."""
        setup = self.setup
        return (
            load(setup.data, setup.seed, setup.injected) if self.here else Series(np.empty(0), ())
        )

    @derived_from("setup", "here")
    def rows(self) -> Floats:
        return self.setup.rows() if self.here else np.empty((0, self.setup.lag + 1))

    @derived_from("setup", "here")
    def experiment(self) -> Job[Run | None]:
        return Job(_watch(self.setup, self.here))

    @property
    def run(self) -> Run | None:
        return self.experiment.result

    @property
    def events(self) -> list[Event]:
        """Those that have begun."""
        return [event for event in self.series.events if event.start < self.step]

    @derived_from("setup", "run")
    def tally(self) -> Tally | None:
        return Tally(self.setup, self.run) if self.run else None

    @property
    def scores_shown(self) -> int:
        """How far the detectors' lanes reach. While the question is open, not into an outage."""
        outages = [event.start for event in self.events if event.kind == "outage"]
        return int(outages[0] if outages and self.is_asking else self.step)

    @property
    def refits(self) -> list[Refit]:
        """Those that have happened."""
        return [refit for refit in self.run.refits if refit.step <= self.step] if self.run else []

    @property
    def memories(self) -> list[tuple[int, int]]:
        """For each detector, the steps whose rows it takes as normal now."""
        return memories(self.setup, self.refits, self.scores_shown)

    @derived_from("setup")  # and not the seed alone, so that a cancelled one starts again
    def reveal(self) -> Job[int]:
        return Job(_outage_caught(self.seed))

    @property
    def jobs(self) -> list[Job[Any]]:
        return (
            [*super().jobs, self.reveal]
            if self.guess or self.question == "answered"
            else super().jobs
        )

    def day(self, step: int) -> int:
        """The day in which a step falls, counting from 1."""
        return step // self.source.steps_a_day + 1

    @property
    def animation(self) -> Animation | None:
        rows = self.entry.rows
        steps = [rows * frame // 40 for frame in range(1, 41)]
        return Animation("step", steps, pause=250) if self.run else None

    @property
    def tick_after(self) -> int | None:
        if not (self.running and self.run):
            return None
        return max(1, round(1000 * (self._due - time.monotonic())))

    def interrupt(self, next_action: str) -> None:
        """An event can be injected without stopping."""
        if next_action != "inject":
            super().interrupt(next_action)

    @action
    def advance(self, by: int) -> None:
        """A step on or back. A real series moves in strides, to be through as soon as a month."""
        self._move(by * -(-self.entry.rows // STEPS))

    @action
    def predict(self, option: str) -> None:
        """The question is about the eventful month as it opens, whatever a link has set."""
        if self.is_asking:
            self._start("traffic", "raw", "", _ASKS_AT)
        super().predict(option)

    @action
    def play(self) -> None:
        """Play, from the start if the end has been reached, or pause."""
        self.running = self.here and not self.running
        if self.running and self.step == self.entry.rows:
            self.step = 0
        self._due = time.monotonic()

    @action
    def tick(self) -> None:
        if self.running:
            # Keeping to a timetable takes the time of each round trip out of the next wait.
            self._due = max(self._due + _TICK_SECONDS, time.monotonic() - 2 * _TICK_SECONDS)
            self.advance(1)
            self.running = self.step < self.entry.rows

    @action
    def inject(self, kind: str) -> None:
        """Start an event with the next value. When paused, move on to its last row."""
        if self.is_real or self.step == STEPS or kind not in LENGTHS:
            raise RefusalError("notice.no_action")
        if len(read_events(self.injected)) == MAX_INJECTED:
            raise RefusalError("streams.too_many", most=MAX_INJECTED)
        self.injected = f"{self.injected}~{kind}{self.step}".lstrip("~")
        self._move(1 if self.running else LENGTHS[kind] + self.setup.lag)

    @action
    def try_flat(self) -> None:
        self._start("traffic", "spread", "", 120)

    @action
    def try_drift(self) -> None:
        self._start("quiet", "raw", "drift84", 140)

    @action
    def try_siege(self) -> None:
        self._start("quiet", "raw", "~".join(f"spike{at}" for at in range(90, 130, 4)), 140)

    def _start(self, data: str, features: str, injected: str, step: int) -> None:
        self.set_up(data=data, features=features, window=_WINDOW, injected=injected, step=step)

    def _move(self, by: int) -> None:
        self.step = min(max(self.step + by, 0), self.entry.rows)

    def _parse(self, name: str, text: str) -> object:
        if name == "injected":
            read_events(text)
        return super()._parse(name, text)

    @param.depends("data", watch=True)
    def _data_changed(self) -> None:
        self.param.step.bounds = 0, self.entry.rows
        self.set_up(injected="", step=_OPENS_AT.get(self.data, self.entry.rows))


def _outage_caught(seed: int) -> Steps[int]:
    """How many detectors catch the eventful month's outage, given raw values."""
    setup = Setup("traffic", seed, "raw", _WINDOW)
    tally = Tally(setup, (yield from watch(setup)))
    outage = next(trial for trial in tally.trials if trial.event.kind == "outage")
    return int(tally.catchers(outage, STEPS).sum())


def _watch(setup: Setup, here: bool) -> Steps[Any]:
    return (yield from watch(setup)) if here else None

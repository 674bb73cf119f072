"""Which alarms count for which event. No alarm counts for two."""

from typing import NamedTuple

import numpy as np

from iforest.streaming.traffic import Event
from iforest.utils.arrays import Bools, Ints
from iforest_lab.lessons.streams.detectors import Run, Setup, memories
from iforest_lab.lessons.streams.series import load


class Trial(NamedTuple):
    """An event, as a test of the detectors."""

    event: Event
    rows: Ints  # the steps whose alarms count for it
    excuse: str  # why it is no fair test, if it is not: "warm_up", "overlap" or "new_level"


class Tally:
    """A run's alarms, set against the events of its series."""

    def __init__(self, setup: Setup, run: Run) -> None:
        self._setup, self._run = setup, run
        self._events = load(setup.data, setup.seed, setup.injected).events
        # For each event, the steps whose rows hold one of its values.
        self._touched = np.zeros((len(self._events), run.alarms.shape[1]), dtype=bool)
        for touched, (_, start, stop) in zip(self._touched, self._events, strict=True):
            touched[start : stop + setup.lag] = True
        self.labelled: Bools = np.asarray(self._touched.any(axis=0))
        self.trials = [self._trial(i) for i in range(len(self._events))]

    def begun(self, step: int) -> list[Trial]:
        return [trial for trial in self.trials if trial.event.start < step]

    def counted(self, step: int) -> list[Trial]:
        """Those that have begun, and are fair tests."""
        return [trial for trial in self.begun(step) if not trial.excuse]

    def catchers(self, trial: Trial, step: int) -> Bools:
        """Which detectors have raised an alarm on this event by now."""
        return np.asarray(self._run.alarms[:, trial.rows[trial.rows < step]].any(axis=1))

    def caught(self, step: int) -> list[int]:
        """How many of the counted events each detector has caught."""
        hits = [self.catchers(trial, step) for trial in self.counted(step)]
        return [int(n) for n in np.reshape(hits, (-1, len(self._run.alarms))).sum(axis=0)]

    def false_alarms(self, step: int, since: int = 0) -> list[int]:
        """Each detector's alarms so far outside every event."""
        return [int(n) for n in (self._run.alarms & ~self.labelled)[:, since:step].sum(axis=1)]

    def _trial(self, i: int) -> Trial:
        event = self._events[i]
        # A spike makes a row odd whatever else is in it, so only another spike can dispute it.
        rivals = [
            j
            for j, other in enumerate(self._events)
            if j != i and (event.kind != "spike" or other.kind == "spike")
        ]
        disputed = np.asarray(self._touched[rivals].any(axis=0))
        if event.start < self._setup.warm_up:
            excuse = "warm_up"
        elif disputed[event.start : event.stop][:1].any():
            excuse = "overlap"
        elif event.kind == "outage" and self._level_is_new(event.start):
            excuse = "new_level"
        else:
            return Trial(event, np.flatnonzero(self._touched[i] & ~disputed), "")
        return Trial(event, np.empty(0, dtype=np.intp), excuse)

    def _level_is_new(self, step: int) -> bool:
        """Whether some window is mostly from before a drift, so that any value may ring."""
        if self._setup.features == "spread":  # It does not show the level.
            return False
        stalest = min(stop for _, stop in memories(self._setup, self._run.refits, step))
        return any(
            kind == "drift" and start < step and stalest - start < self._setup.window / 2
            for kind, start, _ in self._events
        )

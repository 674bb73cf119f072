"""The three detectors' run over a whole series. Each score depends on the past alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iforest import HalfSpaceTrees, RandomCutForest, WindowedForest
from iforest.streaming import rolling_spread, shingles
from iforest.streaming.stream import StreamModel
from iforest.utils.arrays import Bools, Floats, read_only
from iforest.utils.progress import Steps, part
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.lessons.streams.series import SOURCES, load

DETECTORS = "windowed", "half_space", "random_cut"
FEATURES = "raw", "shingles", "spread"
# A short window of few columns has scores close to 0.5, and cannot fill deep half-space trees.
THRESHOLD, DRIFT_RATE, DEPTH = 0.55, 0.5, 10
_ROWS_A_STEP = 32


class Setup(NamedTuple):
    """All that a run depends on."""

    data: str
    seed: int
    features: str
    window: int
    injected: str = ""

    @property
    def lag(self) -> int:
        """How many steps a row reaches back."""
        return 0 if self.features == "raw" else SOURCES[self.data].shingle - 1

    @property
    def warm_up(self) -> int:
        """The steps that pass before the first score."""
        return self.lag + self.window

    def rows(self) -> Floats:
        """What the detectors are given. The first row ends at step `lag`."""
        values = load(self.data, self.seed, self.injected).values
        return (rolling_spread if self.features == "spread" else shingles)(values, self.lag + 1)


class Refit(NamedTuple):
    """The windowed forest took a new normal, once this many steps had passed."""

    step: int
    anomaly_rate: float


def memories(setup: Setup, refits: Iterable[Refit], now: int) -> list[tuple[int, int]]:
    """For each detector, the steps whose rows it takes as normal once `now` steps have passed."""
    fitted = max((refit.step for refit in refits if refit.step <= now), default=setup.warm_up)
    swapped = max(now - (now - setup.lag) % setup.window, setup.warm_up)
    return [(max(stop - setup.window, 0), min(stop, now)) for stop in (fitted, swapped, now)]


@dataclass(frozen=True, eq=False)
class Run:
    """Arrays have a line for each detector, and an entry for each step."""

    scores: Floats
    lines: Floats
    refits: tuple[Refit, ...]
    alarms: Bools


@cached_steps(32)
def watch(setup: Setup) -> Steps[Run]:
    """Alarm lines are set on a quiet stretch: the month without events, or all before the first."""
    source, events = SOURCES[setup.data], load(setup.data, setup.seed, setup.injected).events
    if source.windows:
        scores, refits = yield from _score(setup)
        quiet = scores[:, : events[0].start]
    else:
        other = Setup("quiet", setup.seed, setup.features, setup.window)
        quiet, _ = yield from part(_score(other), 0, 0.5)
        scores, refits = yield from part(_score(setup), 0.5, 1)
    lines = np.nanquantile(quiet, 1 - source.alarm_share, axis=1)
    return Run(scores, lines, refits, scores >= lines[:, None])


@cached_steps(32)
def _score(setup: Setup) -> Steps[tuple[Floats, tuple[Refit, ...]]]:
    rows, window, seed = setup.rows(), setup.window, setup.seed
    windowed = WindowedForest(
        100, window, threshold=THRESHOLD, drift_rate=DRIFT_RATE, random_state=seed
    )
    models: list[StreamModel] = [
        windowed,
        HalfSpaceTrees(25, window, max_depth=DEPTH, random_state=seed),
        RandomCutForest(40, window, random_state=seed),
    ]
    scores, refits = np.full((len(models), setup.lag + len(rows)), np.nan), list[Refit]()
    step = min(_ROWS_A_STEP, window)  # so that no call holds two refits
    for first in range(0, len(rows), step):
        yield first / len(rows)
        some = slice(first, first + step)
        scores[:, setup.lag :][:, some] = [model.update(rows[some]) for model in models]
        if windowed.refits > len(refits):
            at = setup.lag + windowed.rows_seen // window * window
            refits.append(Refit(at, windowed.anomaly_rate))
    return read_only(scores), tuple(refits)

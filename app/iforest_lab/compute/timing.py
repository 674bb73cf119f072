"""Fitting and scoring in steps, and timing them."""

import math
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from iforest import IsolationForest
from iforest.utils.arrays import Floats
from iforest.utils.progress import Steps, part

_WORK_PER_STEP = 1 << 27  # rows x (trees x levels + columns), weighted by cost: about 30 ms
RUNS = 3
# The thread's own processor time leaves out whatever else the machine is doing. A browser has no
# such clock, and that of Windows ticks only every 16 ms.
_clock: Callable[[], float]
_clock = time.perf_counter if sys.platform in ("emscripten", "win32") else time.thread_time


def stop_the_clock() -> None:
    """From now on every time is NaN, since what is measured here will be shown somewhere else."""
    global _clock
    _clock = partial(float, "nan")


def timed[T](steps: Steps[T]) -> Steps[tuple[T, float]]:
    """The result, and the seconds spent in the steps, without the waits between them."""
    seconds = 0.0
    while True:
        start = _clock()
        try:
            share = next(steps)
        except StopIteration as end:
            return end.value, seconds + _clock() - start
        seconds += _clock() - start
        yield share


def quickest[T](run: Callable[[], Steps[T]], enough: float = math.inf) -> Steps[tuple[T, float]]:
    """The result, and the least time of a few runs: a disturbance can only make a run slower.

    A first run of `enough` seconds is not repeated.
    """
    repeats = 0.05 if enough < math.inf else 1 - 1 / RUNS  # their share of the progress bar
    result, least = yield from part(timed(run()), 0, 1 - repeats)
    if least < enough:
        for start, stop in pairwise(np.linspace(1 - repeats, 1, RUNS)):
            _, seconds = yield from part(timed(run()), start, stop)
            least = min(least, seconds)
    return result, least


def fit_and_score(forest: IsolationForest, X: Floats, train: Floats | None = None) -> Steps[Floats]:
    """Grow the forest on `train`, or else on X, and score X a block at a time."""
    yield 0
    forest.fit(X if train is None else train)
    deep_levels = max(0, forest.height_limit - 8)  # these are walked row by row
    cost = forest.n_estimators * 30 * (1 + deep_levels) + 60 * X.shape[1]
    step, scores = _WORK_PER_STEP // cost, []
    for first in range(0, len(X), step):
        yield first / len(X)
        scores.append(forest.anomaly_score(X[first : first + step]))
    return np.concatenate(scores)

"""Fitting and scoring in steps, and timing them."""

import time

import numpy as np

from iforest import IsolationForest
from iforest.utils.arrays import Floats
from iforest.utils.progress import Steps

_WORK_PER_STEP = 1 << 27  # rows x (trees x levels + columns), weighted by cost: about 30 ms


def timed[T](steps: Steps[T]) -> Steps[tuple[T, float]]:
    """The result, and the seconds spent in the steps, without the waits between them."""
    seconds = 0.0
    while True:
        start = time.perf_counter()
        try:
            share = next(steps)
        except StopIteration as end:
            return end.value, seconds + time.perf_counter() - start
        seconds += time.perf_counter() - start
        yield share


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

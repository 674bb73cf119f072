"""Running an experiment in steps, timing it, and sharing its result."""

import time
from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar

import numpy as np

from iforest import IsolationForest
from iforest.arrays import Floats
from iforest_lab.jobs import Steps, part

P = ParamSpec("P")
T = TypeVar("T")

_WORK_PER_STEP = 1 << 27  # rows x (trees x levels + columns), weighted by cost: about 30 ms


def shared(most: int) -> Callable[[Callable[P, Steps[T]]], Callable[P, Steps[T]]]:
    """`lru_cache` for steps. Visitors share finished results, times included, and only read."""

    def decorate(steps: Callable[P, Steps[T]]) -> Callable[P, Steps[T]]:
        place: Callable[..., list[T]] = lru_cache(most)(lambda *_, **__: [])

        @wraps(steps)
        def remembering(*arguments: P.args, **named: P.kwargs) -> Steps[T]:
            kept = place(*arguments, **named)
            if not kept:
                kept.append((yield from steps(*arguments, **named)))
            return kept[0]

        return remembering

    return decorate


def timed(steps: Steps[T]) -> Steps[tuple[T, float]]:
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


def in_turn(
    tasks: Sequence[tuple[object, ...]], run: Callable[..., Steps[T]], into: dict[object, T]
) -> Steps[None]:
    """Run each task, and file its result as soon as it is in, so that a picture can fill up."""
    for done, task in enumerate(tasks):
        into[task] = yield from part(run(*task), done / len(tasks), (done + 1) / len(tasks))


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


def this_first(stops: Sequence[int], value: int) -> list[int]:
    """The order of a sweep: the value on screen, and then every other stop."""
    return [value, *(stop for stop in stops if stop != value)]

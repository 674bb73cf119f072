"""One experiment for each belief: given a seed and where its knob stands, what happens?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import RandomState

from iforest import IsolationForest, auc, flag_top
from iforest.utils.arrays import Bools, Floats
from iforest.utils.progress import Steps
from iforest_lab.compute.points import Frame
from iforest_lab.compute.timing import fit_and_score

N, TOP, RUNS, WINDOW = 1000, 20, 10, 10
STRETCH = slice(600, 660)  # of the time series
PYOD_SHARE = 0.1  # PyOD's default contamination
STAR = 4.0, 3.0
FRAME = Frame((-8.5, -4.0), (8.5, 4.0), "plain")


@dataclass(frozen=True, eq=False)
class Scene:
    """What is drawn, and the figures that go with it."""

    X: Floats
    figures: Mapping[str, Any]  # numbers
    forest: IsolationForest | None = None  # whose scores are painted behind the points
    star: tuple[float, float] | None = None
    flagged: Bools | None = None
    frame: Frame = FRAME
    map: Any = None  # those scores, once painted


def probability(seed: int, psi: int) -> Steps[Scene]:
    return _with_star(_cloud(seed, N - 1), STAR, seed, max_samples=psi)


def threshold(seed: int, line: float) -> Steps[Scene]:
    X, square = _cloud(seed), RandomState(seed).random_sample((N, 2))
    forest, scores = yield from _scored(X, seed)
    _, even = yield from _scored(square, seed)
    figures = {"gaussian": 100 * np.mean(scores > line), "uniform": 100 * np.mean(even > line)}
    return Scene(X, figures, forest, flagged=scores > line)


def contamination(seed: int, percent: int) -> Steps[Scene]:
    X = np.vstack([_cloud(seed, N - 1), STAR])
    forest, scores = yield from _scored(X, seed)
    flagged = flag_top(scores, share=percent / 100).flagged
    figures = {"score": scores[-1], "line": scores[flagged].min(), "flagged": flagged.sum()}
    return Scene(X, figures, forest, STAR, flagged)


def libraries(seed: int, x: int) -> Steps[Scene]:
    X = np.vstack([_cloud(seed, N - 1), along_the_ray(x)])
    forest, scores = yield from _scored(X, seed)
    figures = {"score": scores[-1], "pyod_line": np.quantile(scores, 1 - PYOD_SHARE)}
    return Scene(X, figures, forest, along_the_ray(x))


def scaling(seed: int, change: str) -> Steps[Scene]:
    X = _cloud(seed)
    _, before = yield from _scored(X, seed)
    x = X[:, 0]
    X[:, 0] = {"plain": x, "times": 1000 * x, "shift": x + 1000, "exp": np.exp(x)}[change]
    forest, after = yield from _scored(X, seed)
    was, now = (flag_top(scores, TOP).flagged for scores in (before, after))
    figures = {"kept": np.sum(was & now), "change": np.abs(after - before).max()}
    low, high, margin = X[:, 0].min(), X[:, 0].max(), 0.2 * np.ptp(X[:, 0])
    frame = Frame((low - margin, FRAME.low[1]), (high + margin, FRAME.high[1]), "plain")
    return Scene(X, figures, forest, flagged=now, frame=frame)


def far(seed: int, x: int) -> Steps[Scene]:
    X = _cloud(seed)
    forest, _ = yield from _scored(X, seed)
    figures = {"score": forest.anomaly_score([x, 0])[0], "depth": forest.path_length([x, 0])[0]}
    return Scene(X, figures, forest, (x, 0))


def seeds(seed: int, trees: int) -> Steps[Scene]:
    X, star = _cloud(seed), (2.0, 1.5)
    scores: list[float] = []
    for run in reversed(range(RUNS)):  # so that the map is that of the lesson's own seed
        yield len(scores) / RUNS
        forest = IsolationForest(trees, random_state=seed + run).fit(X)
        scores.append(forest.anomaly_score(star)[0])
    figures = {"highest": max(scores), "lowest": min(scores), "sd": float(np.std(scores, ddof=1))}
    return Scene(X, figures, forest, star)


def ghosts(seed: int, degrees: int) -> Steps[Scene]:
    X = 0.5 * _cloud(seed) + np.resize([2.5, -2.5], (N, 1))
    forest, _ = yield from _scored(X, seed)
    star = 2.5 + 5 * np.cos(np.radians(degrees)), 2.5 + 5 * np.sin(np.radians(degrees))
    figures = {"score": forest.anomaly_score(star)[0], "gap": np.hypot(*(X - star).T).min()}
    return Scene(X, figures, forest, star, frame=Frame((-13.0, -5.0), (16.0, 8.5), "plain"))


def correlation(seed: int, sigmas: int) -> Steps[Scene]:
    along, across = _cloud(seed, N - 1).T
    X = np.c_[along + 0.1 * across, along - 0.1 * across]
    return _with_star(X, (-0.1 * sigmas, 0.1 * sigmas), seed)


def copies(seed: int, count: int) -> Steps[Scene]:
    return _with_star(np.vstack([_cloud(seed), *[STAR] * (count - 1)]), STAR, seed)


def time(seed: int, view: str) -> Steps[Scene]:
    values, is_anomaly = RandomState(seed).standard_normal(N), np.zeros(N, dtype=bool)
    values[STRETCH] = values[STRETCH] + 5 if view == "surge" else 0
    is_anomaly[STRETCH] = True
    windows = sliding_window_view(values, WINDOW)
    views = {"windows": windows, "spread": np.log(windows.std(axis=1) + 0.001)}
    now = slice(WINDOW - 1, None)  # A window is filed under its last value.
    _, scores = yield from _scored(views.get(view, values[now]).reshape(len(windows), -1), seed)
    flagged = flag_top(scores, int(is_anomaly.sum())).flagged
    figures = {"auc": auc(is_anomaly[now], scores), "caught": int(flagged[is_anomaly[now]].sum())}
    X = np.c_[np.arange(N, dtype=float), values][now]
    return Scene(X, figures, flagged=flagged, frame=Frame((0, -4.5), (N, 8.5), "series"))


def along_the_ray(x: float) -> tuple[float, float]:
    """A place on the line from the cloud's centre through STAR."""
    return x, 0.75 * x


def _cloud(seed: int, n: int = N) -> Floats:
    return RandomState(seed).standard_normal((n, 2))


def _scored(X: Floats, seed: int, **options: Any) -> Steps[tuple[IsolationForest, Floats]]:
    forest = IsolationForest(random_state=seed, **options)
    return forest, (yield from fit_and_score(forest, X))


def _with_star(
    others: Floats, star: tuple[float, float], seed: int, **options: Any
) -> Steps[Scene]:
    X = np.vstack([others, star])
    forest, scores = yield from _scored(X, seed, **options)
    return Scene(X, {"score": scores[-1], "rank": 1 + np.sum(scores > scores[-1])}, forest, star)

"""One method on one set, with the paper's settings."""

from dataclasses import dataclass

import numpy as np

from iforest import IsolationForest, auc, baselines
from iforest.metrics import roc_curve
from iforest.utils.arrays import Floats, read_only
from iforest.utils.progress import Steps
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.compute.timing import fit_and_score, quickest
from iforest_lab.sets.loading import sampled

METHODS = "iforest", "orca", "lof"
_MOST_FOR_DISTANCES = 100_000  # rows; beyond this, ORCA and LOF take many minutes
_ROC_POINTS = 300
_STEADY = 0.1  # seconds; a run this long is timed only once


@dataclass(frozen=True, eq=False)
class Result:
    """How a method fared."""

    auc: float
    seconds: float
    roc: Floats  # 2 x points
    anomalies: int
    pairs: float  # the share of all distances that it measured


def feasible(rows: int) -> tuple[str, ...]:
    """The methods that can finish on this many rows."""
    return METHODS if rows <= _MOST_FOR_DISTANCES else METHODS[:1]


@cached_steps(256, is_timed=True)
def run(name: str, method: str, rows: int, seed: int) -> Steps[Result]:
    """The method on at most this many rows of a set."""
    X, is_anomaly = yield from sampled(name, rows, seed)
    (scores, pairs), seconds = yield from quickest(lambda: _scores(method, X, seed), _STEADY)
    yield 1
    area = auc(is_anomaly, scores)
    yield 1
    roc = np.array(roc_curve(is_anomaly, scores))
    # Points at even steps along the curve keep its shape, whatever the number of rows.
    kept = np.unique(roc.sum(axis=0).searchsorted(np.linspace(0, 2, _ROC_POINTS)))
    return Result(area, seconds, read_only(roc[:, kept]), int(is_anomaly.sum()), pairs)


def _scores(method: str, X: Floats, seed: int) -> Steps[tuple[Floats, float]]:
    if method == "iforest":
        return (yield from fit_and_score(IsolationForest(random_state=seed), X)), 0
    if method == "lof":
        return (yield from baselines.lof_steps(X)), 1
    found = yield from baselines.orca_steps(baselines.unit_range(X), random_state=seed)
    return found.scores, found.distances / (len(X) * (len(X) - 1))

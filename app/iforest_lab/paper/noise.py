"""The paper's experiment on columns that mean nothing (its section 5.3)."""

from typing import NamedTuple

from iforest import IsolationForest, auc
from iforest.datasets import with_noise
from iforest.utils.arrays import Floats
from iforest.utils.progress import Steps
from iforest_lab.compute.timing import fit_and_score
from iforest_lab.sets.loading import SAMPLE_ROWS, sampled


class NoisyFit(NamedTuple):
    """In X the real columns come first."""

    X: Floats
    forest: IsolationForest
    auc: float


def fit_with_noise(name: str, kind: str, columns: str, count: int, seed: int) -> Steps[NoisyFit]:
    """Selection by kurtosis keeps as many columns as are real, as the paper does."""
    real, is_anomaly = yield from sampled(name, SAMPLE_ROWS, seed)
    yield 0
    X = with_noise(real, count, seed, heavy_tails=kind == "heavy")
    keep = real.shape[1] if columns == "kurtosis" else None
    forest = IsolationForest(top_kurtosis=keep, random_state=seed)
    scores = yield from fit_and_score(forest, X)
    return NoisyFit(X, forest, auc(is_anomaly, scores))

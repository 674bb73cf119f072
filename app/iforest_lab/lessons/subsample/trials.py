"""One forest on the clustered anomalies, and how it fared."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from iforest import IsolationForest, auc, flag_top
from iforest.datasets import Labelled, clustered_anomalies
from iforest.utils.arrays import Bools, Floats, Ints
from iforest_lab.compute.points import Frame
from iforest_lab.compute.score_maps import score_map

N = 4096
FRAME = Frame((-4.6, -4.2), (4.6, 4.2), "plain")
# Both are tuned illustrations: the paper does not give the spread of its clusters.
PRESETS = {
    "plain": {"share": 0.02, "offset": 2.6, "spread": 0.02},
    "paper": {"share": 0.1, "offset": 1.95, "spread": 0.09},
}


@dataclass(frozen=True, eq=False)
class Trial:
    """The highest scores are flagged, as many as there are anomalies.

    A fixed score threshold would not do: it means something else at each psi.
    """

    caught: Bools
    masked: Bools  # anomalies that were missed
    swamped: Bools  # normal points that were flagged
    auc: float
    alarms_for_most: int  # normal points flagged by the time that 90% of the anomalies are
    map: Floats
    sample: Ints  # the rows that the first tree saw


@lru_cache(maxsize=16)
def dataset(preset: str, seed: int) -> Labelled:
    """The 4,096 points."""
    return clustered_anomalies(n=N, seed=seed, **PRESETS[preset])


@lru_cache(maxsize=24)
def trial(preset: str, seed: int, psi: int) -> Trial:
    """Visitors share these results, and only read them."""
    X, is_anomaly = dataset(preset, seed)
    forest = IsolationForest(100, psi, random_state=seed).fit(X)
    scores = forest.anomaly_score(X)
    flagged = flag_top(scores, int(is_anomaly.sum())).flagged
    line = np.sort(scores[is_anomaly])[-math.ceil(0.9 * is_anomaly.sum())]
    return Trial(
        caught=flagged & is_anomaly,
        masked=~flagged & is_anomaly,
        swamped=flagged & ~is_anomaly,
        auc=auc(is_anomaly, scores),
        alarms_for_most=int((scores[~is_anomaly] >= line).sum()),
        map=score_map(forest, FRAME),
        sample=forest.samples[0].copy(),
    )

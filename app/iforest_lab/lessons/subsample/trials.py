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

N, TREES = 4096, 100
FRAME = Frame((-4.6, -4.2), (4.6, 4.2), "plain")
# Both are tuned illustrations: the paper does not give the spread of its clusters.
PRESETS = {
    "plain": {"share": 0.02, "offset": 2.6, "spread": 0.02},
    "paper": {"share": 0.1, "offset": 1.95, "spread": 0.09},
}
LINES = "clean", "most", "top"  # the ways to draw the line: see `outcome`
CLEAN_SHARE, MOST_SHARE = 0.01, 0.9


@dataclass(frozen=True, eq=False)
class Trial:
    """What a forest makes of the points, wherever the line is drawn."""

    scores: Floats
    auc: float
    map: Floats
    sample: Ints  # the rows that the first tree saw


@dataclass(frozen=True, eq=False)
class Outcome:
    """The points that a line gets right and wrong."""

    caught: Bools
    missed: Bools
    false_alarms: Bools


@lru_cache(maxsize=16)
def dataset(preset: str, seed: int) -> Labelled:
    """The 4,096 points."""
    return clustered_anomalies(n=N, seed=seed, **PRESETS[preset])


@lru_cache(maxsize=26)
def trial(preset: str, seed: int, psi: int) -> Trial:
    """Visitors share these results, and only read them."""
    X, is_anomaly = dataset(preset, seed)
    forest = IsolationForest(TREES, psi, random_state=seed).fit(X)
    scores = forest.anomaly_score(X)
    return Trial(
        scores, auc(is_anomaly, scores), score_map(forest, FRAME), forest.samples[0].copy()
    )


@lru_cache(maxsize=64)
def outcome(preset: str, seed: int, psi: int, line: str) -> Outcome:
    """Each line goes by rank, because a fixed score means something else at each psi."""
    (X, is_anomaly), scores = dataset(preset, seed), trial(preset, seed, psi).scores
    if line == "clean":  # above nearly every score that the data would have without its anomalies
        clean = X[~is_anomaly]
        usual = IsolationForest(TREES, psi, random_state=seed).fit(clean).anomaly_score(clean)
        flagged = scores > np.quantile(usual, 1 - CLEAN_SHARE)
    elif line == "most":  # low enough to catch most of the anomalies
        flagged = scores >= np.sort(scores[is_anomaly])[-math.ceil(MOST_SHARE * is_anomaly.sum())]
    else:  # as many as there are anomalies, which makes each miss a false alarm too
        flagged = flag_top(scores, int(is_anomaly.sum())).flagged
    return Outcome(flagged & is_anomaly, ~flagged & is_anomaly, flagged & ~is_anomaly)

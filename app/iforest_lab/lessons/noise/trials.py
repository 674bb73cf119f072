"""One forest on a set with noise columns added."""

from dataclasses import dataclass

import numpy as np

from iforest import IsolationForest, auc
from iforest.arrays import Bools, Floats
from iforest.datasets import with_noise
from iforest.kurtosis import heaviest_tailed
from iforest.record import Nodes, read_only
from iforest_lab.jobs import Steps
from iforest_lab.lessons.real import SAMPLE_ROWS, sampled
from iforest_lab.measuring import fit_and_score, shared
from iforest_lab.tops import tops

DRAWN_TREES, DRAWN_LEVELS = 12, 4


@dataclass(frozen=True, eq=False)
class Trial:
    """The real columns come first, so a cut is wasted if its column's number is past them."""

    auc: float
    wasted: float  # the share of all cuts that fell on noise
    tops: Nodes  # the top levels of the first few trees
    kurtosis: Floats  # of each column, in the first tree's sample; NaN if constant there
    allowed: Bools  # the columns that the first tree could cut


@shared(512)
def trial(name: str, kind: str, columns: str, count: int, seed: int) -> Steps[Trial]:
    """Selection keeps as many columns as are real, as the paper's experiment does."""
    real, is_anomaly = yield from sampled(name, SAMPLE_ROWS, seed)
    yield 0
    X = with_noise(real, count, seed, heavy_tails=kind == "heavy")
    keep = real.shape[1] if columns == "kurtosis" else None
    forest = IsolationForest(top_kurtosis=keep, random_state=seed)
    scores = yield from fit_and_score(forest, X)

    nodes, seen = forest.nodes, X[forest.samples[0]]
    squares = np.square(seen - seen.mean(axis=0))
    variance = np.where(np.ptp(seen, axis=0) > 0, squares.mean(axis=0), np.nan)
    allowed = heaviest_tailed(seen[None], keep or X.shape[1])
    return Trial(
        auc=auc(is_anomaly, scores),
        wasted=float(np.mean(nodes.column[nodes.is_cut] >= real.shape[1])),
        tops=tops(Nodes(**nodes.of_trees(0, DRAWN_TREES)), DRAWN_LEVELS),
        kurtosis=read_only(np.square(squares).mean(axis=0) / variance**2),
        allowed=read_only(np.isin(np.arange(X.shape[1]), allowed)),
    )

"""One forest on a set with noise columns added."""

from dataclasses import dataclass

import numpy as np

from iforest import IsolationForest, auc
from iforest.arrays import Bools, Floats
from iforest.datasets import with_noise
from iforest.kurtosis import heaviest_tailed, kurtosis
from iforest.record import Nodes, read_only
from iforest.steps import Steps
from iforest_lab.lessons.real import SAMPLE_ROWS, sampled
from iforest_lab.measuring import fit_and_score
from iforest_lab.sweeps import shared

DRAWN_TREES, DRAWN_LEVELS = 12, 4


@dataclass(frozen=True, eq=False)
class Trial:
    """The real columns come first, so a cut is wasted if its column's number is past them."""

    auc: float
    wasted: float  # the share of all cuts that fell on noise
    tops: Nodes  # the top levels of the first few trees
    kurtosis: Floats  # of each column, in the first tree's sample; 0 if constant there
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

    nodes, seen = forest.nodes, X[forest.samples[:1]]
    allowed = heaviest_tailed(seen, keep or X.shape[1])
    return Trial(
        auc=auc(is_anomaly, scores),
        wasted=float(np.mean(nodes.column[nodes.is_cut] >= real.shape[1])),
        tops=_tops(nodes),
        kurtosis=read_only(kurtosis(seen)[0]),
        allowed=read_only(np.isin(np.arange(X.shape[1]), allowed)),
    )


def _tops(nodes: Nodes) -> Nodes:
    """The part that is drawn, as a record of its own: the lowest nodes become leaves."""
    drawn = (nodes.tree < DRAWN_TREES) & (nodes.depth <= DRAWN_LEVELS)
    depth, size, column, *cut = (array[drawn] for array in nodes.arrays().values())
    return Nodes(depth, size, np.where(depth < DRAWN_LEVELS, column, -1), *cut)

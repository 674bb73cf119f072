"""One forest on a set with noise columns added."""

from dataclasses import dataclass

import numpy as np

from iforest.engine.kurtosis import heaviest_tailed, kurtosis
from iforest.engine.record import Nodes
from iforest.utils.arrays import Bools, Floats, read_only
from iforest.utils.progress import Steps
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.paper.noise import fit_with_noise

DRAWN_TREES, DRAWN_LEVELS = 12, 4


@dataclass(frozen=True, eq=False)
class Trial:
    """The real columns come first, so a cut is wasted if its column's number is past them."""

    auc: float
    wasted: float  # the share of all cuts that fell on noise
    tops: Nodes  # the top levels of the first few trees
    kurtosis: Floats  # of each column, in the first tree's sample; 0 if constant there
    allowed: Bools  # the columns that the first tree could cut


@cached_steps(512)
def trial(name: str, kind: str, columns: str, count: int, seed: int) -> Steps[Trial]:
    """The paper's experiment, and what the lesson draws of it."""
    X, forest, area = yield from fit_with_noise(name, kind, columns, count, seed)
    nodes, seen = forest.nodes, X[forest.samples[:1]]
    allowed = heaviest_tailed(seen, forest.top_kurtosis or X.shape[1])
    return Trial(
        auc=area,
        wasted=float(np.mean(nodes.column[nodes.is_cut] >= X.shape[1] - count)),
        tops=_tops(nodes),
        kurtosis=read_only(kurtosis(seen)[0]),
        allowed=read_only(np.isin(np.arange(X.shape[1]), allowed)),
    )


def _tops(nodes: Nodes) -> Nodes:
    """The part that is drawn, as a record of its own: the lowest nodes become leaves."""
    drawn = (nodes.tree < DRAWN_TREES) & (nodes.depth <= DRAWN_LEVELS)
    depth, size, column, *cut = (array[drawn] for array in nodes.arrays().values())
    return Nodes(depth, size, np.where(depth < DRAWN_LEVELS, column, -1), *cut)

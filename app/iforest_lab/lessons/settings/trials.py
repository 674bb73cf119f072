"""One forest on a real set, and one fully grown forest read at every height limit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iforest import IsolationForest, auc, flag_top
from iforest.datasets import cluster_and_scatter
from iforest.utils.arrays import Bools, Floats, read_only
from iforest.utils.progress import Steps
from iforest_lab import sets
from iforest_lab.compute.points import Frame
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.compute.timing import fit_and_score, timed

HEIGHTS = tuple(range(1, 17))
FRAME = Frame((-6.8, -4.6), (7.2, 4.6), "plain")
KINDS = {"cluster": slice(920, 1000), "scattered": slice(900, 920)}  # rows of the made-up set


class Trial(NamedTuple):
    """How one forest fared."""

    auc: float
    seconds: float


@cached_steps(4096, is_timed=True)
def trial(name: str, train: str, trees: int, psi: int, seed: int) -> Steps[Trial]:
    """Every row is scored, whichever rows the forest grew on."""
    X, is_anomaly = sets.load(name)
    yield 0
    rows = X[~is_anomaly] if train == "normal" else X
    forest = IsolationForest(trees, psi, random_state=seed)
    scores, seconds = yield from timed(fit_and_score(forest, X, rows))
    yield 1
    return Trial(auc(is_anomaly, scores), seconds)


@dataclass(frozen=True, eq=False)
class Heights:
    """At each height limit, the highest scores are flagged: as many as there are anomalies."""

    X: Floats
    is_anomaly: Bools
    forest: IsolationForest
    flagged: dict[int, Bools]

    def caught(self, height: int, kind: str) -> int:
        return int(self.flagged[height][KINDS[kind]].sum())

    def count(self, kind: str) -> int:
        return len(self.X[KINDS[kind]])


@cached_steps(8)
def heights(train: str, seed: int) -> Steps[Heights]:
    """The forest is grown once, in full."""
    X, is_anomaly = cluster_and_scatter(seed)
    forest = IsolationForest(max_depth=None, random_state=seed)
    forest.fit(X[~is_anomaly] if train == "normal" else X)
    flagged = {}
    for height in HEIGHTS:
        yield height / len(HEIGHTS)
        scores = forest.anomaly_score(X, height_limit=height)
        flagged[height] = read_only(flag_top(scores, int(np.sum(is_anomaly))).flagged)
    return Heights(read_only(X), read_only(is_anomaly), forest, flagged)

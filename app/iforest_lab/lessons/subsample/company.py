"""One anomaly, the company that it keeps, and what that company costs it in cuts."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from iforest import IsolationForest, Tree, score_from_path_length
from iforest.datasets import clustered_anomalies
from iforest.utils.arrays import Floats, Ints, read_only
from iforest_lab.lessons.subsample.trials import TREES, N

STAR = read_only(np.array([-2.9, 2.9]))  # the anomaly that is followed, in row 0
DEEPEST = (N - 1).bit_length()  # the height limit of the full sample
MOST = 60  # of either kind of company
_RING, _SPREAD = (0.23, 0.72), 0.05  # how far from the star its neighbours and its fellows lie


class Company(NamedTuple):
    """Neighbours are normal points, which swamp the star. Fellows are anomalies, which mask it."""

    neighbours: int
    fellows: int

    @property
    def rows(self) -> tuple[Ints, Ints]:
        """Each kind has rows of its own, so that one dial leaves the other's points alone."""
        return 1 + np.arange(self.neighbours), 1 + MOST + np.arange(self.fellows)

    def among(self, rows: Ints) -> Company:
        """As much of it as these rows hold."""
        return Company(*(int(np.isin(kind, rows).sum()) for kind in self.rows))


def with_company(neighbours: int, fellows: int, seed: int) -> Floats:
    """A crowd, with the star in row 0.

    Its company takes the place of points of the crowd. So there are always 4,096 rows, a tree
    samples the same ones wherever the dials stand, and two forests differ by the company alone.
    """
    X, random = clustered_anomalies(N, share=0, seed=seed).X, RandomState([seed, 1])
    radius, angle = random.uniform(*_RING, MOST), random.uniform(0, 2 * np.pi, MOST)
    ring = radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    cluster = random.normal(0, _SPREAD, (MOST, 2))
    X[0] = STAR
    for rows, offsets in zip(Company(neighbours, fellows).rows, (ring, cluster), strict=True):
        X[rows] = STAR + offsets[: len(rows)]
    return read_only(X)


@lru_cache(maxsize=8)
def forest(company: Company, seed: int, psi: int) -> IsolationForest:
    """Visitors share these forests, and only read them."""
    return IsolationForest(TREES, psi, random_state=seed).fit(with_company(*company, seed))


@lru_cache(maxsize=1024)
def mean_cuts(company: Company, seed: int, psi: int) -> float:
    """The star's E[h]."""
    return float(forest(company, seed, psi).path_length(STAR)[0])


class Verdict(NamedTuple):
    """The star's mean cuts, by cause. They are rounded as shown, so that the parts add up."""

    alone: float
    swamping: float  # what its neighbours add
    masking: float  # what its fellows add to that
    cuts: float
    score: float


def verdict(company: Company, seed: int, psi: int) -> Verdict:
    """Three forests: with no company, with the neighbours, and with the fellows too."""
    stages = Company(0, 0), company._replace(fellows=0), company
    means = [mean_cuts(stage, seed, psi) for stage in stages]
    alone, swamped, both = (round(mean, 1) for mean in means)
    score = float(score_from_path_length(means[-1], psi))
    return Verdict(alone, round(swamped - alone, 1), round(both - swamped, 1), both, score)


@dataclass(frozen=True, eq=False)
class Replay:
    """The star's walk down one tree, after some of its cuts."""

    tree: Tree
    path: list[int]  # the nodes from the root to the star's leaf
    cuts: int
    height_limit: int

    @classmethod
    def of(cls, grown: IsolationForest, index: int, cuts: int) -> Replay:
        """A walk that is shorter than `cuts` waits at its leaf."""
        tree = grown.trees[index]
        path = tree.path(tree.leaves(STAR)[0])
        return cls(tree, path, min(cuts, len(path) - 1), grown.height_limit)

    @property
    def done(self) -> bool:
        return self.cuts == len(self.path) - 1

    @property
    def in_cell(self) -> int:
        """How many of the tree's rows are still in the star's cell."""
        return int(self.tree.size[self.path[self.cuts]])

    @property
    def h(self) -> float:
        """The star's path length in this tree."""
        return float(self.tree.h[self.path[-1]])

    def rows_in_cell(self, X: Floats) -> Ints:
        sample = self.tree.sample
        if not self.cuts:
            return sample
        rows: Ints = sample[self.tree.leaves(X[sample], self.cuts) == self.path[self.cuts]]
        return rows

"""ORCA (Bay and Schwabacher, 2003): the rows furthest from their neighbours, found by pruning."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iforest.baselines.neighbours import Distances
from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.progress import Steps, finish
from iforest.utils.validation import training_table, whole_number

_CANDIDATES, _RIVALS = 256, 1024  # rows in a block, and rows that it meets between prunings


class Outliers(NamedTuple):
    """What ORCA found. A score is the mean distance to the k nearest rows."""

    scores: Floats  # exact, unless the row was pruned: then the upper bound that ruled it out
    top: Ints  # the rows of highest score, highest first
    pruned: Bools
    distances: int  # how many were measured, of n (n - 1)


def orca(X: ArrayLike, k: int = 5, top: int | None = None, random_state: int = 0) -> Outliers:
    """The `top` outliers: by default an eighth of the rows, as in the Isolation Forest paper."""
    return finish(orca_steps(X, k, top, random_state))


def orca_steps(
    X: ArrayLike, k: int = 5, top: int | None = None, random_state: int = 0
) -> Steps[Outliers]:
    """`orca`, a block at a time."""
    table, _ = training_table(X)
    n = len(table)
    top = max(1, n // 8) if top is None else whole_number("top", top, 1, n)
    seed = whole_number("random_state", random_state, 0, 2**32 - 1)
    # In random order, an ordinary row soon meets neighbours that are close enough to rule it out.
    order = np.random.RandomState(seed).permutation(n)
    distances = Distances(table[order], k)
    stretches = max(1, n // max(_RIVALS, k + 1))
    edges = [n * i // stretches for i in range(stretches + 1)]

    scores, pruned = np.zeros(n), np.ones(n, dtype=bool)
    leaders = np.zeros(top)  # the highest scores so far, lowest first
    for first in range(0, n, _CANDIDATES):
        rows = np.arange(first, min(first + _CANDIDATES, n))
        closest = np.full((len(rows), k), np.inf)
        for start, stop in pairwise(edges):
            yield first / n
            met = distances.closest(rows, start, stop).distance
            closest = np.sort(np.hstack([closest, met]), axis=1)[:, :k]
            scores[order[rows]] = bound = closest.mean(axis=1)
            # A score can only fall as more rows are met, so one below the leaders' is out.
            if stop < n:
                rows, closest = rows[bound >= leaders[0]], closest[bound >= leaders[0]]
            if not len(rows):
                break
        pruned[order[rows]] = False
        leaders = np.sort(np.r_[leaders, scores[order[rows]]])[-top:]
    return Outliers(scores, np.argsort(-scores, kind="stable")[:top], pruned, distances.measured)

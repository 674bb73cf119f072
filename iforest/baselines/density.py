"""The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000)."""

import numpy as np
from numpy.typing import ArrayLike

from iforest.baselines.neighbours import nearest_steps
from iforest.utils.arrays import Floats
from iforest.utils.progress import Steps, finish


def lof(X: ArrayLike, k: int = 10) -> Floats:
    """How many times denser each row's neighbours lie than the row itself. About 1 is ordinary."""
    return finish(lof_steps(X, k))


def lof_steps(X: ArrayLike, k: int = 10) -> Steps[Floats]:
    """`lof`, a few rows at a time."""
    distance, neighbour = yield from nearest_steps(X, k)
    # No row counts as closer to a neighbour than that neighbour's own k-th is.
    reach = np.maximum(distance, distance[neighbour, -1]).mean(axis=1)
    # More than k identical rows would be infinitely dense. The floor follows the data's scale.
    density = 1 / np.maximum(reach / (np.median(reach) or reach.max() or 1), 1e-10)
    factor: Floats = density[neighbour].mean(axis=1) / density
    return factor

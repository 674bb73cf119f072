"""The paper's rivals, which judge a row by the distances to its nearest neighbours.

They can run for minutes, so each has a twin, `..._steps`: a generator that yields the share done
and returns the same result.
"""

from iforest.baselines.density import lof, lof_steps
from iforest.baselines.neighbours import Neighbours, nearest, nearest_steps, unit_range
from iforest.baselines.pruning import Outliers, orca, orca_steps

__all__ = [
    "Neighbours",
    "Outliers",
    "lof",
    "lof_steps",
    "nearest",
    "nearest_steps",
    "orca",
    "orca_steps",
    "unit_range",
]

"""Isolation Forest on NumPy alone, with a record of every cut.

To learn the algorithm, read `iforest.reference`. To use it, start from `IsolationForest`.
"""

from iforest import datasets, reference, streaming
from iforest.flagging import Flags, far_values, flag_top
from iforest.forest import IsolationForest
from iforest.metrics import auc
from iforest.scoring import c, path_length_from_score, score_from_path_length
from iforest.sklearn_models import from_sklearn
from iforest.streaming import HalfSpaceTrees, RandomCutForest, WindowedForest
from iforest.trees import Step, Tree
from iforest.variants.extended import ExtendedIsolationForest
from iforest.variants.sciforest import SCiForest

__all__ = [
    "ExtendedIsolationForest",
    "Flags",
    "HalfSpaceTrees",
    "IsolationForest",
    "RandomCutForest",
    "SCiForest",
    "Step",
    "Tree",
    "WindowedForest",
    "auc",
    "c",
    "datasets",
    "far_values",
    "flag_top",
    "from_sklearn",
    "path_length_from_score",
    "reference",
    "score_from_path_length",
    "streaming",
]

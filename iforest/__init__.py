"""Isolation Forest on NumPy alone, with a record of every cut."""

from iforest import datasets, streaming
from iforest.extended import ExtendedIsolationForest
from iforest.flagging import Flags, far_values, flag_top
from iforest.forest import IsolationForest
from iforest.importing import from_sklearn
from iforest.metrics import auc
from iforest.sciforest import SCiForest
from iforest.scoring import c, path_length_from_score, score_from_path_length
from iforest.streaming import HalfSpaceTrees, RandomCutForest, WindowedForest
from iforest.trees import Step, Tree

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
    "score_from_path_length",
    "streaming",
]

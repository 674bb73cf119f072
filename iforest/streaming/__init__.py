"""Detectors for rows that arrive one after another, and ways to put time into those rows."""

from iforest.streaming.features import rolling_spread, shingles
from iforest.streaming.half_space import HalfSpaceTrees
from iforest.streaming.random_cut import RandomCutForest
from iforest.streaming.traffic import web_traffic
from iforest.streaming.windowed import WindowedForest

__all__ = [
    "HalfSpaceTrees",
    "RandomCutForest",
    "WindowedForest",
    "rolling_spread",
    "shingles",
    "web_traffic",
]

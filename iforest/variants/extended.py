"""Extended Isolation Forest (Hariri, Carrasco Kind and Brunner, 2018): cuts at any angle."""

from functools import partial
from typing import Literal

import numpy as np

from iforest.cuts import AXIS_PARALLEL
from iforest.engine import random_keys
from iforest.engine.oblique import (
    ObliqueCuts,
    bounded,
    choose_columns,
    heaviest_column,
    weighted_sums,
)
from iforest.engine.rules import Rule, between, ranges
from iforest.estimator import Contamination
from iforest.forest import IsolationForest
from iforest.utils.arrays import Bools, Floats, Ints, Keys
from iforest.utils.validation import optional_number, whole_number


class ExtendedIsolationForest(IsolationForest):
    """Each cut is a plane with a Gaussian normal, through a random point of the node's box.

    extension_level: a cut mixes this many columns plus one. None mixes all; 0 is the standard
    forest. Mixing makes the scores depend on the columns' units, so scale them first.
    """

    _SPARE_LEVELS = 256

    def __init__(
        self,
        n_estimators: int = 100,
        max_samples: int | None = 256,
        *,
        extension_level: int | None = None,
        max_depth: int | Literal["auto"] | None = "auto",
        contamination: Contamination = "auto",
        random_state: int | None = None,
    ) -> None:
        super().__init__(
            n_estimators,
            max_samples,
            max_depth=max_depth,
            contamination=contamination,
            random_state=random_state,
        )
        self.extension_level = optional_number("extension_level", extension_level, 0)

    def _rule(self, n_columns: int) -> Rule:
        level = n_columns - 1 if self.extension_level is None else self.extension_level
        terms = whole_number("extension_level", level, 0, n_columns - 1) + 1
        return AXIS_PARALLEL if terms == 1 else Rule(partial(draw_planes, terms=terms), terms)


def draw_planes(
    X: Floats, rows: Ints, size: Ints, keys: Keys, terms: int
) -> tuple[ObliqueCuts, Bools]:
    """A plane for each node. It may miss every row; the empty side is then a leaf of size 0."""
    values = X.take(rows, axis=0)
    low, high = ranges(values, size)
    columns = choose_columns(low < high, keys, terms)
    if terms < X.shape[1]:
        low, high = (np.take_along_axis(corner, columns, axis=1) for corner in (low, high))
        values = np.take_along_axis(values, columns.repeat(size, axis=0), axis=1)

    # As in the standard forest, a column that is constant in the node is left out.
    weights = bounded(random_keys.gaussians(keys, random_keys.WEIGHT, terms) * (low < high))
    point = between(low, high, random_keys.uniforms(keys, random_keys.THRESHOLD, terms))
    threshold, least, most = (
        weighted_sums(place, weights)
        for place in (point, np.where(weights > 0, low, high), np.where(weights > 0, high, low))
    )
    cuts = ObliqueCuts(heaviest_column(columns, weights), threshold, least, most, columns, weights)
    return cuts, weighted_sums(values, weights.repeat(size, axis=0)) >= threshold.repeat(size)

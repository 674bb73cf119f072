"""What the rules for oblique cuts have in common."""

from typing import NamedTuple

import numpy as np

from iforest.engine import random_keys
from iforest.utils.arrays import Bools, Floats, Ints, Keys


class ObliqueCuts(NamedTuple):
    """`Cuts` on a weighted sum of columns."""

    column: Ints
    threshold: Floats
    low: Floats
    high: Floats
    columns: Ints
    weights: Floats


def choose_columns(varies: Bools, keys: Keys, count: int) -> Ints:
    """For each key, `count` different columns at random. Constant ones come last."""
    n_columns = varies.shape[-1]
    if count == n_columns:
        return np.broadcast_to(np.arange(count), (*keys.shape, count))
    lots = random_keys.uniforms(keys, random_keys.COLUMN, n_columns) - varies
    return np.sort(lots.argpartition(count - 1)[..., :count])


def bounded(weights: Floats) -> Floats:
    """The same planes, scaled so that no sum can overflow, and a lone term is exactly itself."""
    first = np.take_along_axis(weights, (weights != 0).argmax(axis=1)[:, None], axis=1)
    total = np.abs(weights).sum(axis=1, keepdims=True)
    scale = np.where(total == np.abs(first), first, np.copysign(2 * total, first))
    scaled: Floats = weights / np.where(total > 0, scale, 1)
    return scaled


def heaviest_column(columns: Ints, weights: Floats) -> Ints:
    """The column that weighs most in each cut."""
    column: Ints = columns[np.arange(len(columns)), np.abs(weights).argmax(axis=1)]
    return column


def weighted_sums(values: Floats, weights: Floats) -> Floats:
    """A sum over the last axis. Growing and walking both use it, so that they round alike."""
    if values.shape[-1] == 2:  # too short a run for einsum
        return values[..., 0] * weights[..., 0] + values[..., 1] * weights[..., 1]
    total: Floats = np.einsum("...j,...j->...", np.ascontiguousarray(values), weights)
    return total

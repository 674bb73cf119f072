"""Choosing each tree's columns by kurtosis (the paper's section 5.3)."""

import numpy as np

from iforest.utils.arrays import Floats, Ints


def kurtosis(samples: Floats) -> Floats:
    """Of each column of each sample in trees x rows x columns. A constant column has 0."""
    # Scaling first keeps fourth powers of extreme values finite.
    z = samples / np.abs(samples).max(axis=1, keepdims=True).clip(np.finfo(float).tiny)
    z -= z[:, :1].copy()
    z -= z.mean(axis=1, keepdims=True)
    z *= z
    variance = z.mean(axis=1)
    z *= z
    ratio: Floats = z.mean(axis=1) / np.where(variance > 0, variance, 1) ** 2
    return ratio


def heaviest_tailed(samples: Floats, k: int) -> Ints:
    """For each sample, its k columns of highest kurtosis, in the table's order."""
    return np.sort(np.argsort(-kurtosis(samples), axis=1, kind="stable")[:, :k], axis=1)

"""Choosing each tree's columns by kurtosis (the paper's section 5.3)."""

import numpy as np

from iforest.arrays import Floats, Ints


def heaviest_tailed(samples: Floats, k: int) -> Ints:
    """For each sample in trees x rows x columns, its k columns of highest kurtosis, in order.

    A constant column comes last.
    """
    # Scaling first keeps fourth powers of extreme values finite.
    z = samples / np.abs(samples).max(axis=1, keepdims=True).clip(np.finfo(float).tiny)
    z -= z[:, :1].copy()
    z -= z.mean(axis=1, keepdims=True)
    z *= z
    variance = z.mean(axis=1)
    z *= z
    kurtosis = z.mean(axis=1) / np.where(variance > 0, variance, 1) ** 2
    return np.sort(np.argsort(-kurtosis, axis=1, kind="stable")[:, :k], axis=1)

"""From a path length to a score, and back (Liu, Ting and Zhou, 2008, section 2)."""

from functools import lru_cache
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from iforest.utils.arrays import Floats, Ints

_TABLE_SIZE = 4096
_HARMONIC = np.cumsum(np.r_[0, 1 / np.arange(1, _TABLE_SIZE, dtype=np.longdouble)]).astype(float)


def _harmonic(i: Ints) -> Floats:
    """H(i) = 1 + 1/2 + ... + 1/i. Past the table, the series is right to the last digit."""
    x = np.maximum(i, 1).astype(float)
    series = np.log(x) + np.euler_gamma + 1 / (2 * x) - 1 / (12 * x**2)
    harmonic: Floats = np.where(i < _TABLE_SIZE, _HARMONIC.take(i, mode="clip"), series)
    return harmonic


@overload
def c(n: int, exact: bool = True) -> float: ...
@overload
def c(n: Ints, exact: bool = True) -> Floats: ...
def c(n: int | Ints, exact: bool = True) -> float | Floats:
    """The mean depth of a failed search in a binary search tree with n leaves.

    c(n) = 2 H(n - 1) - 2 (n - 1) / n, with c(1) = 0 and c(2) = 1. With `exact=False`, H(i) is
    estimated as ln(i) + 0.5772, as the paper suggests. That is poor for small n, as in most leaves.
    """
    if isinstance(n, int | np.integer) and n > 1:
        return _c_of_one(int(n), exact)
    sizes = np.asarray(n)
    if sizes.dtype.kind not in "iuf" or not np.all((sizes >= 0) & (sizes == np.floor(sizes))):
        raise ValueError(f"n must be a whole number of rows, not {n!r}")
    i = np.maximum(sizes, 2).astype(np.intp) - 1
    harmonic = _harmonic(i) if exact else np.log(i) + np.euler_gamma
    depth: Floats = np.where(sizes > 2, 2 * harmonic - 2 * i / (i + 1), 1.0 * (sizes == 2))
    return depth if depth.ndim else float(depth)


@lru_cache(maxsize=_TABLE_SIZE)
def _c_of_one(n: int, exact: bool) -> float:
    """For one number, NumPy's calls cost far more than their arithmetic."""
    return float(c(np.array(n), exact))


def score(path_length: ArrayLike, typical: float, out: Floats | None = None) -> Floats:
    """s = 2 ^ (-E[h] / c(n)), the paper's equation 2. `typical` is c(n)."""
    exponent = np.divide(np.asarray(path_length, dtype=float), -typical, out=out)
    scores: Floats = np.exp2(exponent, out=out)
    return scores


def score_from_path_length(path_length: ArrayLike, n: int) -> Floats:
    """The score that this E[h] gives, for trees grown on n rows."""
    return score(path_length, _typical_path_length(n))


def path_length_from_score(score: ArrayLike, n: int) -> Floats:
    """The E[h] that gives this score, for trees grown on n rows."""
    scores = np.asarray(score, dtype=float)
    if not np.all((scores > 0) & (scores <= 1)):
        raise ValueError("a score lies above 0 and at most at 1")
    path_length: Floats = np.abs(np.log2(scores)) * _typical_path_length(n)
    return path_length


def _typical_path_length(n: int) -> float:
    if n < 2:
        raise ValueError(f"a score needs trees of at least 2 rows, not {n}")
    return c(n)

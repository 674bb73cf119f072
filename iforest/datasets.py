"""Made-up rows, most of them points in the plane, each set with its planted anomalies.

They are drawn with RandomState, whose stream NumPy has frozen, so a seed keeps its picture.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from iforest.utils.arrays import Bools, Floats
from iforest.utils.validation import training_table, whole_number


class Labelled(NamedTuple):
    """Rows, and which of them were planted as anomalies. The forest never sees the labels."""

    X: Floats
    is_anomaly: Bools


def blob(n: int = 30, n_odd: int = 5, seed: int = 0) -> Labelled:
    """One round crowd, with a few points far out."""
    random = RandomState(seed)
    crowd = _crowd(random, n - n_odd) * [1.9, 1.4]
    return _plant(crowd, _around(random, n_odd, 4.3, 4.9) * [1.35, 1])


def two_blobs(n: int = 30, n_odd: int = 5, seed: int = 0) -> Labelled:
    """Two crowds on a diagonal, with a few points off it."""
    random = RandomState(seed)
    crowds = 0.85 * _crowd(random, n - n_odd) + _alternating(n - n_odd) * [2.8, 1.9]
    odd = _alternating(n_odd) * random.uniform([-6.0, 2.2], [-2.5, 4.6], (n_odd, 2))
    return _plant(crowds, odd)


def ring(n: int = 30, n_odd: int = 5, seed: int = 0) -> Labelled:
    """A ring, with one point in its hole and the others outside."""
    random = RandomState(seed)
    outside = _around(random, n_odd - 1, 4.5, 4.9) * [1.35, 1]
    return _plant(
        _around(random, n - n_odd, 2.1, 2.6), np.vstack([_around(random, 1, 0, 0.3), outside])
    )


def wave(n: int = 30, n_odd: int = 5, seed: int = 0) -> Labelled:
    """A sine wave, with a few points above and below."""
    random = RandomState(seed)
    x = np.linspace(-4.5, 4.5, n - n_odd)
    curve = np.c_[x, 1.3 * np.sin(x)] + random.normal(0, 0.18, (n - n_odd, 2))
    return _plant(curve, _alternating(n_odd) * random.uniform([-6, 3.2], [6, 4.7], (n_odd, 2)))


def clustered_anomalies(
    n: int = 4096, share: float = 0.02, offset: float = 2.6, spread: float = 0.02, seed: int = 0
) -> Labelled:
    """A tilted Gaussian with two dense clusters of anomalies at its edge, which mask themselves."""
    random = RandomState(seed)
    n_odd = 2 * round(n * share / 2)
    x, noise = random.standard_normal((2, n - n_odd))
    correlation = 0.3
    normal = np.c_[x, correlation * x + np.sqrt(1 - correlation**2) * noise]
    clusters = _alternating(n_odd) * [-offset, offset] + random.normal(0, spread, (n_odd, 2))
    return _plant(normal, clusters)


def cluster_and_scatter(seed: int = 0) -> Labelled:
    """A crowd of 900, then 20 anomalies scattered around it, then 80 in one dense cluster."""
    random = RandomState(seed)
    crowd = _crowd(random, 900) * [1.5, 1.3] - [2, 0]
    scattered = _around(random, 20, 2.2, 2.7) * [1.5, 1.3] - [2, 0]
    return _plant(crowd, np.vstack([scattered, random.normal([6, 0], 0.1, (80, 2))]))


def mulcross_like(n: int = 262_144, seed: int = 0) -> Labelled:
    """A stand-in for the paper's Mulcross: four Gaussian columns, and 10% in two dense clusters.

    The size and the share are Mulcross's. The clusters' places and spread are our own choice.
    """
    random, n_odd = RandomState(seed), n // 10
    clusters = _alternating(n_odd) * [3, -3, 3, -3] + random.normal(0, 0.25, (n_odd, 4))
    return _plant(random.standard_normal((n - n_odd, 4)), clusters)


def with_noise(X: ArrayLike, count: int, seed: int = 0, heavy_tails: bool = False) -> Floats:
    """X with more columns that mean nothing: uniform on [0, 1), or Pareto with `heavy_tails`.

    A larger count keeps the columns of a smaller one.
    """
    table, _ = training_table(X)
    noise = RandomState(seed).random_sample((whole_number("count", count, 0), len(table)))
    return np.hstack([table, (1 / (1 - noise) if heavy_tails else noise).T])


def sample(data: Labelled, n: int, seed: int = 0) -> Labelled:
    """At most n of the rows, at random, with the share of anomalies kept."""
    total = len(data.X)
    if whole_number("n", n, 1) >= total:
        return data
    shuffled = RandomState(seed).permutation(total)
    by_label = shuffled[np.argsort(~data.is_anomaly[shuffled], kind="stable")]
    rows = np.sort(by_label[(np.arange(n) * (total / n)).astype(np.intp)])
    return Labelled(data.X[rows], data.is_anomaly[rows])


def _plant(normal: Floats, odd: Floats) -> Labelled:
    return Labelled(np.vstack([normal, odd]), np.arange(len(normal) + len(odd)) >= len(normal))


def _crowd(random: RandomState, n: int) -> Floats:
    """Gaussian points within 1.9 sd, so that no straggler passes for a planted one."""
    radius = np.sqrt(-2 * np.log(random.uniform(np.exp(-(1.9**2) / 2), 1, n)))
    return _polar(radius, random.uniform(0, 1, n))


def _around(random: RandomState, n: int, inner: float, outer: float) -> Floats:
    """Points spaced roughly evenly around the origin."""
    turn = random.uniform() + (np.arange(n) + random.uniform(-0.25, 0.25, n)) / n
    return _polar(random.uniform(inner, outer, n), turn)


def _polar(radius: Floats, turn: Floats) -> Floats:
    return np.column_stack([radius * np.cos(2 * np.pi * turn), radius * np.sin(2 * np.pi * turn)])


def _alternating(n: int) -> Floats:
    return np.resize([1.0, -1.0], (n, 1))

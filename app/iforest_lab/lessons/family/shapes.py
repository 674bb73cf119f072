"""Five sets of points, each with two places on which the forests disagree."""

from functools import lru_cache

import numpy as np
from numpy.random import RandomState

from iforest.datasets import clustered_anomalies
from iforest.utils.arrays import Floats, read_only
from iforest_lab.compute.points import frame_of

N = 500
FRAME = frame_of("blob")
CROWDS = (-2.2, 2.2), (2.2, -2.2)

# A is where the standard forest is too lenient. In the first two sets B is just as far from the
# points; in the others it is an ordinary place.
PLACES = {
    "two_blobs": ((2.2, 2.2), (-6.0, 0.0)),
    "blob": ((4.6, 0.0), (3.2, 3.3)),
    "wave": ((1.5, -1.5), (1.5, 2.0)),
    "ring": ((0.0, 0.0), (3.0, 0.0)),
    "clusters": ((2.5, -2.5), (2.0, 2.0)),
}


@lru_cache(maxsize=32)
def points(shape: str, seed: int) -> Floats:
    """The points of a set."""
    random = RandomState(seed)
    noise, turn = random.standard_normal((N, 2)), random.uniform(-np.pi, np.pi, N)
    X: Floats
    match shape:
        case "two_blobs":
            X = np.resize(CROWDS, (N, 2)) + 0.5 * noise
        case "blob":
            X = 0.9 * noise
        case "wave":
            X = np.c_[6 * turn / np.pi, 2 * np.sin(2 * turn)] + 0.15 * noise
        case "ring":
            X = 3 * np.c_[np.cos(turn), np.sin(turn)] + 0.18 * noise
        case "clusters":
            X = 1.3 * clustered_anomalies(N, 0.1, 1.95, 0.09, seed).X
        case _:
            raise ValueError(f"there is no shape {shape!r}: choose from {', '.join(PLACES)}")
    return read_only(X)

"""A set's rows and labels."""

from functools import lru_cache
from io import BytesIO

import numpy as np

import iforest_assets
from iforest.datasets import Labelled, mulcross_like
from iforest.record import read_only
from iforest_lab.sets.catalogue import SETS, STAND_IN, entry
from iforest_lab.sets.files import DataError, find
from iforest_lab.sets.matlab import read_matrices


@lru_cache(maxsize=len(SETS))
def load(name: str) -> Labelled:
    """A set by name, read-only. This never downloads."""
    X, y = mulcross_like() if name == STAND_IN else _read(name)
    return Labelled(read_only(np.ascontiguousarray(X, dtype=float)), read_only(y.ravel() == 1))


def _read(name: str) -> Labelled:
    wanted = entry(name)
    path = find(name) if wanted.url else iforest_assets.ROOT.joinpath(f"data/{name}.npz")
    if path is None:
        raise DataError(
            "missing",
            f"there is no sound copy of {wanted.title}: download it, or set IFOREST_DATA to a "
            f"folder that holds {wanted.file}",
        )
    content = path.read_bytes()
    arrays = read_matrices(content) if path.name.endswith(".mat") else np.load(BytesIO(content))
    return Labelled(arrays["X"], arrays["y"])

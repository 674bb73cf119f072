"""A set's rows and labels."""

from functools import lru_cache
from typing import IO, Any

import numpy as np

import iforest_assets
from iforest.datasets import Labelled, mulcross_like, sample
from iforest.utils.arrays import read_only
from iforest.utils.progress import Steps
from iforest_lab.sets.catalogue import SETS, STAND_IN, entry
from iforest_lab.sets.files import DataError, find

SAMPLE_ROWS = 12_000  # All distances among this many rows take about a second.


@lru_cache(maxsize=len(SETS))
def load(name: str) -> Labelled:
    """A set by name, read-only. This never downloads."""
    X, y = mulcross_like() if name == STAND_IN else _read(name)
    return Labelled(read_only(np.ascontiguousarray(X, dtype=float)), read_only(y.ravel() == 1))


def sampled(name: str, rows: int, seed: int) -> Steps[Labelled]:
    """At most this many rows of a set."""
    whole = load(name)
    yield 0
    return sample(whole, rows, seed)


def _read(name: str) -> Labelled:
    wanted = entry(name)
    path = find(name) if wanted.url else iforest_assets.ROOT.joinpath(f"data/{name}.npz")
    if path is None:
        raise DataError(
            "missing",
            f"there is no sound copy of {wanted.title}: download it, or set IFOREST_DATA to a "
            f"folder that holds {wanted.file}",
        )
    with path.open("rb") as file:
        arrays = _from_matlab(file) if path.name.endswith(".mat") else np.load(file)
        return Labelled(np.asarray(arrays["X"]), np.asarray(arrays["y"]))


def _from_matlab(file: IO[bytes]) -> Any:
    # Only downloads are in this format. The static site lacks the library, and lazy imports too.
    from mat4py import loadmat  # noqa: PLC0415

    return loadmat(file)

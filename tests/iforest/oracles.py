"""Other people's implementations, called the way that their manuals show."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

# rrcf reads its own version through pkg_resources, which setuptools no longer has.
_version = SimpleNamespace(get_distribution=lambda name: SimpleNamespace(version=""))
with pytest.MonkeyPatch.context() as patch:
    patch.setitem(sys.modules, "pkg_resources", _version)
    import rrcf


def rrcf_stream(X, seed, n_trees=40, size=256):
    """Each row's CoDisp on arrival, with the oldest row out."""
    trees = [rrcf.RCTree(random_state=1000 * seed + i) for i in range(n_trees)]
    scores = np.zeros(len(X))
    for i, row in enumerate(X):
        for tree in trees:
            if i >= size:
                tree.forget_point(i - size)
            tree.insert_point(row, index=i)
            scores[i] += tree.codisp(i) / n_trees
    return scores


def rrcf_batch(X, n_trees):
    """Each row's CoDisp in trees grown on all rows: trees x rows."""
    trees = [rrcf.RCTree(X, random_state=i) for i in range(n_trees)]
    return np.array([[tree.codisp(i) for i in range(len(X))] for tree in trees])

"""Failed searches in random binary search trees, whose mean depth is c(n)."""

from collections import deque
from functools import lru_cache

import numpy as np

from iforest.engine.record import Nodes
from iforest.utils.arrays import Floats, read_only

SEARCHES = 1000


@lru_cache(maxsize=16)
def mean_search_depths(most: int, seed: int) -> Floats:
    """The simulated mean depth with 2, 3, ... `most` leaves, each search in a tree of its own.

    Keys are inserted in the order drawn. A search passes a key exactly if, when that key was
    inserted, it was the nearest so far to the target on its side.
    """
    random = np.random.RandomState(seed)
    offset = random.uniform(size=(most - 1, SEARCHES)) - random.uniform(size=SEARCHES)
    passed = np.zeros(most - 1)
    for side in offset, -offset:
        nearest = np.minimum.accumulate(np.where(side > 0, side, np.inf))
        passed += (side == nearest).mean(axis=1)
    return read_only(passed.cumsum())


def search_tree(keys: list[int]) -> Nodes:
    """The tree that inserting these keys builds. Each leaf is a gap, where a search fails."""
    records = []
    waiting = deque([(0, keys)])
    while waiting:
        depth, below = waiting.popleft()
        if not below:
            records.append((depth, 1, -1, np.nan, np.nan, np.nan))
            continue
        root = below[0]
        records.append((depth, len(below) + 1, 0, root, min(below), max(below)))
        waiting.append((depth + 1, [key for key in below if key < root]))
        waiting.append((depth + 1, [key for key in below if key > root]))
    return Nodes(*map(np.array, zip(*records, strict=True)))

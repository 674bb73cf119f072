"""The fast path's random draws, one node at a time, for `iforest.reference`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from iforest.engine import random_keys
from iforest.engine.rules import between
from iforest.utils.arrays import Bools, Ints, Keys
from iforest.utils.validation import MAX_SEED, whole_number


@dataclass(frozen=True)
class NodeKey:
    """All that is random about one node."""

    key: Keys  # just one

    @property
    def left(self) -> NodeKey:
        return NodeKey(random_keys.derive(self.key, random_keys.LEFT))

    @property
    def right(self) -> NodeKey:
        return NodeKey(random_keys.derive(self.key, random_keys.RIGHT))

    def choose_column(self, varies: Bools) -> int:
        """Any column that varies, each as likely as the others."""
        first_try = random_keys.below(self.key, random_keys.COLUMN, len(varies)).item()
        if varies[first_try]:
            return first_try
        others = np.flatnonzero(varies)
        return others[random_keys.below(self.key, random_keys.OTHER_COLUMN, len(others))].item()

    def draw_between(self, low: float, high: float) -> float:
        """A uniform value above `low`, and at most `high`."""
        share = random_keys.uniform(self.key, random_keys.THRESHOLD)
        return between(np.array(low), np.array(high), share).item()


def draw_samples(n: int, psi: int, n_trees: int, seed: int) -> Iterator[tuple[Ints, NodeKey]]:
    """For each tree, psi of the n row numbers, and the key of its root."""
    keys = random_keys.tree_keys(
        whole_number("random_state", seed, 0, MAX_SEED), whole_number("n_estimators", n_trees, 1)
    )
    samples = random_keys.subsamples(keys, n, whole_number("max_samples", psi, 2))
    return zip(samples, map(NodeKey, keys[:, None]), strict=True)

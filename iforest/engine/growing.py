"""Training (the paper's Algorithms 1 and 2), with many trees growing a level at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iforest.engine import random_keys
from iforest.engine.kurtosis import heaviest_tailed
from iforest.engine.record import Nodes, Tilt
from iforest.engine.rules import Rule
from iforest.utils.arrays import Bools, Floats, Ints, Keys

# Sampled rows in hand at once: enough to keep NumPy busy, few enough to stay in the cache.
_BATCH_ROWS, _BATCH_CELLS, _BATCH_TERMS = 1 << 15, 1 << 23, 1 << 18
_SIDES = np.array([[random_keys.LEFT], [random_keys.RIGHT]])


def grow(
    X: Floats,
    samples: Ints,
    keys: Keys,
    rule: Rule,
    height_limit: int,
    top_kurtosis: int | None = None,
) -> Nodes:
    """One tree for each key, on the rows of X in the matching line of `samples`."""
    most = min(_BATCH_ROWS, _BATCH_CELLS // X.shape[1], _BATCH_TERMS // (rule.terms or 1))
    step = max(1, most // samples.shape[1])
    batches = []
    for i in range(0, len(keys), step):
        sample = samples[i : i + step]
        these = partial(_grow_together, keys=keys[i : i + step], rule=rule, limit=height_limit)
        if top_kurtosis:
            batches.append(_on_heavy_tails(X[sample], top_kurtosis, these))
        elif len(X) <= sample.size or (X.dtype == float and X.flags.c_contiguous):
            batches.append(these(X, sample.ravel()))
        else:  # Of a large table in another layout, only the sampled rows are converted.
            batches.append(these(X[sample.ravel()], np.arange(sample.size)))
    return Nodes.joined(batches)


def _grow_together(X: Floats, rows: Ints, keys: Keys, rule: Rule, limit: int) -> Nodes:
    """`rows` lists the rows of X node after node, and is kept so."""
    X = np.ascontiguousarray(X, dtype=float)
    psi = len(rows) // len(keys)
    size, record = np.full(len(keys), psi), _Record(len(keys), psi)
    # This, `size` and `keys` have an entry for each node that is still to be cut.
    node = (size > rule.leaf_size).nonzero()[0]

    # A node stays a leaf at the height limit, or with identical rows, or with too few.
    while len(node):
        cuts, goes_right = rule.draw(X, rows, size, keys)
        _, _, low, high, *_ = cuts
        made = low < high
        n_right = np.add.reduceat(goes_right, size.cumsum() - size, dtype=np.int32)
        child_size = np.array([size - n_right, n_right])
        children = record.add(node, made, child_size, cuts)
        if record.height == limit:
            break
        crowded = (child_size > rule.leaf_size) & made
        rows = _partition(rows, goes_right, crowded.repeat(size, axis=1))
        these = crowded.ravel().nonzero()[0]
        node, size = children.take(these), child_size.take(these)
        keys = random_keys.derive(keys, _SIDES).take(these)
    return record.nodes(rule.terms)


def _partition(rows: Ints, goes_right: Bools, wanted: Bools) -> Ints:
    """The rows that go left, then those that go right, if they are wanted on that side."""
    wanted[0] &= ~goes_right
    wanted[1] &= goes_right
    return rows.take(wanted.ravel().nonzero()[0], mode="wrap")


class _Record:
    """Collects cuts that come in any order within a level, and puts them in the record's order.

    Until then, nodes are numbered level after level across all the trees, from left to right.
    """

    def __init__(self, n_trees: int, psi: int) -> None:
        self._psi, self._count = psi, n_trees
        self._trees = [np.arange(n_trees)]  # for each level, the tree of each node
        self._cuts: list[tuple[NDArray[Any], ...]] = []

    @property
    def height(self) -> int:
        return len(self._cuts)

    def add(self, node: Ints, made: Bools, sizes: Ints, cuts: tuple[NDArray[Any], ...]) -> Ints:
        """Cut some nodes of the last level. Gives their left children, and their right."""
        tree = self._trees[-1]
        place = node - (self._count - len(tree))
        n_children = np.zeros(len(tree), dtype=np.intp)
        n_children[place] = 2 * made
        left = n_children.cumsum().take(place) + (self._count - 2)
        self._trees.append(tree.repeat(n_children))
        self._count += len(self._trees[-1])
        self._cuts.append((made, node, left, *sizes, *cuts))
        return np.array([left, left + 1])

    def nodes(self, terms: int) -> Nodes:
        count = self._count
        tree_by_tree = np.concatenate(self._trees).argsort(kind="stable")
        depth = np.arange(len(self._trees)).repeat(list(map(len, self._trees))).take(tree_by_tree)
        # Every node starts as a leaf with a whole sample, and what was cut is written over that.
        size, column = np.full(count, self._psi), np.full(count, -1)
        threshold, low, high = np.full((3, count), np.nan)
        tilt = Tilt(np.zeros((count, terms), dtype=np.intp), np.zeros((count, terms)))
        if self._cuts:
            made, *arrays = map(np.concatenate, zip(*self._cuts, strict=True))
            if not made.all():
                arrays = [array[made] for array in arrays]
            node, left, n_left, n_right, *cuts = arrays
            final = np.empty(count, dtype=np.intp)
            final[tree_by_tree] = np.arange(count)
            node, left = final.take(node), final.take(left)
            size[left], size[left + 1] = n_left, n_right
            for field, values in zip((column, threshold, low, high, *tilt), cuts, strict=False):
                field[node] = values
        return Nodes(depth, size, column, threshold, low, high, tilt=tilt if terms else None)


def _on_heavy_tails(samples: Floats, k: int, grow_on: Callable[[Floats, Ints], Nodes]) -> Nodes:
    """Each tree sees k columns of its sample. Its cuts then get the table's own column numbers."""
    kept = heaviest_tailed(samples.astype(float, copy=False), k)
    table = np.take_along_axis(samples, kept[:, None], axis=2).reshape(-1, kept.shape[1])
    nodes = grow_on(table, np.arange(len(table)))
    return replace(nodes, column=np.where(nodes.is_cut, kept[nodes.tree, nodes.column], -1))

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
_BATCH_ROWS, _BATCH_CELLS, _BATCH_TERMS = 1 << 15, 1 << 22, 1 << 18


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
        elif len(X) <= sample.size:
            batches.append(these(X, sample.ravel()))
        else:  # Of a large table, only the sampled rows are copied.
            batches.append(these(X[sample.ravel()], np.arange(sample.size)))
    return Nodes.joined(batches)


def _grow_together(X: Floats, rows: Ints, keys: Keys, rule: Rule, limit: int) -> Nodes:
    """`rows` lists the rows of X node after node, and is kept so."""
    X = np.ascontiguousarray(X, dtype=float)
    tree = np.arange(len(keys))  # This, `size` and `keys` have an entry for each node of a level.
    size = np.full(len(keys), len(rows) // len(keys))
    levels = []

    for depth in range(limit + 1):
        record = _leaves(len(size), rule.terms)
        levels.append((tree, np.full(len(size), depth), size, *record))

        # A node stays a leaf at the height limit, or with one row, ...
        crowded = size > rule.leaf_size
        if depth == limit or not crowded.any():
            break
        node, rows = np.flatnonzero(crowded), rows[crowded.repeat(size)]
        size = size[node]
        cuts, goes_right = rule.draw(X, rows, size, keys[node])

        # ... or with identical rows.
        _, _, low, high, *_ = cuts
        if not (made := low < high).all():
            stays = made.repeat(size)
            node, size, rows, goes_right = node[made], size[made], rows[stays], goes_right[stays]
        for recorded, drawn in zip(record, cuts, strict=False):
            recorded[node] = drawn[made]

        rows, size = _partition(rows, size, goes_right)
        tree = tree[node].repeat(2)
        keys = random_keys.derive(
            keys[node, None], np.array([random_keys.LEFT, random_keys.RIGHT])
        ).ravel()

    trees, *arrays = map(np.concatenate, zip(*levels, strict=True))
    tree_by_tree = trees.argsort(kind="stable")
    *arrays, columns, weights = (array.take(tree_by_tree, axis=0) for array in arrays)
    return Nodes(*arrays, tilt=Tilt(columns, weights) if rule.terms else None)


def _leaves(count: int, terms: int) -> list[NDArray[Any]]:
    """The column, threshold, low, high and tilt of nodes that have no cut yet."""
    tilt = np.zeros((count, terms), dtype=np.intp), np.zeros((count, terms))
    return [np.full(count, -1), *np.full((3, count), np.nan), *tilt]


def _partition(rows: Ints, size: Ints, goes_right: Bools) -> tuple[Ints, Ints]:
    """The rows child after child, and the size of each child."""
    n_children = 2 * len(size)
    # The smallest integer type lets NumPy use its radix sort.
    left = np.arange(0, n_children, 2, dtype=np.min_scalar_type(n_children))
    child = left.repeat(size) + goes_right
    return rows[child.argsort(kind="stable")], np.bincount(child, minlength=n_children)


def _on_heavy_tails(samples: Floats, k: int, grow_on: Callable[[Floats, Ints], Nodes]) -> Nodes:
    """Each tree sees k columns of its sample. Its cuts then get the table's own column numbers."""
    kept = heaviest_tailed(samples.astype(float, copy=False), k)
    table = np.take_along_axis(samples, kept[:, None], axis=2).reshape(-1, kept.shape[1])
    nodes = grow_on(table, np.arange(len(table)))
    return replace(nodes, column=np.where(nodes.is_cut, kept[nodes.tree, nodes.column], -1))

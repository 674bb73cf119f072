"""Training (the paper's Algorithms 1 and 2), with many trees growing a level at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from iforest import chance
from iforest.arrays import Floats, Ints, Words
from iforest.cuts import Rule
from iforest.kurtosis import heaviest_tailed
from iforest.record import Nodes, Tilt

# Sampled rows in hand at once: enough to keep NumPy busy, few enough to stay in the cache.
_BATCH_ROWS, _BATCH_CELLS, _BATCH_TERMS = 1 << 15, 1 << 22, 1 << 18


def grow(
    X: Floats,
    samples: Ints,
    keys: Words,
    rule: Rule,
    height_limit: int,
    top_kurtosis: int | None = None,
) -> Nodes:
    """One tree for each key, on the rows of X in the matching line of `samples`."""
    most = min(_BATCH_ROWS, _BATCH_CELLS // X.shape[1], _BATCH_TERMS // (rule.terms or 1))
    step = max(1, most // samples.shape[1])
    batches = []
    for i in range(0, len(keys), step):
        sample, columns = samples[i : i + step], None
        if len(X) <= sample.size and top_kurtosis is None:
            table, rows = X, sample
        else:  # Only the sampled rows are copied, tree after tree.
            table, rows = X[sample], np.arange(sample.size)
            if top_kurtosis is not None:
                columns = heaviest_tailed(table.astype(float, copy=False), top_kurtosis)
                table = np.take_along_axis(table, columns[:, None], axis=2)
        table = np.ascontiguousarray(table, dtype=float).reshape(-1, table.shape[-1])
        tree, depth, size, column, *cut, terms, weights = _grow_together(
            table, rows.ravel(), keys[i : i + step], rule, height_limit
        )
        if columns is not None:
            column = np.where(column < 0, -1, columns[tree, column])
            terms = columns[tree[:, None], terms]
        batches.append([depth, size, column, *cut, terms, weights])
    *arrays, terms, weights = map(np.concatenate, zip(*batches, strict=True))
    return Nodes(*arrays, tilt=Tilt(terms, weights) if rule.terms else None)


def _grow_together(
    X: Floats, rows: Ints, keys: Words, rule: Rule, height_limit: int
) -> list[NDArray[Any]]:
    """`rows` lists the rows of X node after node, and is kept so."""
    tree = np.arange(len(keys))
    size = np.full(len(keys), len(rows) // len(keys))
    levels = []

    for depth in range(height_limit + 1):
        column = np.full(len(size), -1)
        threshold, low, high = np.full((3, len(size)), np.nan)
        tilt = [np.zeros((len(size), rule.terms), dtype=kind) for kind in (np.intp, float)]
        record = column, threshold, low, high, *tilt
        levels.append((tree, np.full(len(size), depth), size, *record))

        # A node is a leaf at the height limit, or with one row, ...
        crowded = size > rule.leaf_size
        if depth == height_limit or not crowded.any():
            break
        node, rows = np.flatnonzero(crowded), rows[crowded.repeat(size)]
        size = size[node]
        cuts, goes_right = rule.draw(X, rows, size, keys[node])

        # ... or with identical rows.
        made = np.less(*cuts[2:4])  # low < high
        if not made.all():
            stays = made.repeat(size)
            node, size, rows, goes_right = node[made], size[made], rows[stays], goes_right[stays]
        for recorded, drawn in zip(record, cuts, strict=False):
            recorded[node] = drawn[made]

        # The smallest integer type lets NumPy use its radix sort.
        n_children = 2 * len(node)
        child = (
            np.arange(0, n_children, 2, dtype=np.min_scalar_type(n_children)).repeat(size)
            + goes_right
        )
        rows = rows[child.argsort(kind="stable")]
        size = np.bincount(child, minlength=n_children)
        tree = tree[node].repeat(2)
        keys = chance.derive(keys[node, None], np.array([chance.LEFT, chance.RIGHT])).ravel()

    arrays = list(map(np.concatenate, zip(*levels, strict=True)))
    tree_by_tree = arrays[0].argsort(kind="stable")
    return [array.take(tree_by_tree, axis=0) for array in arrays]

"""The CoDisp that a row would have in random cut trees, worked out without changing them."""

import numpy as np

from iforest.streaming.cut_trees import CutTrees, distances
from iforest.utils.arrays import Floats

_CELLS_AT_ONCE = 1 << 16


def expected_codisp(trees: CutTrees, X: Floats) -> Floats:
    """The mean over the trees, and over every cut that inserting the row might draw.

    In a tree that already holds the row, it is the CoDisp that the row has there.
    """
    as_held, if_cut_off = _codisp_by_node(trees)
    # With one array a column, a walk reads memory in runs however few the columns are.
    corners = [np.ascontiguousarray(corner.T) for corner in (trees.low, trees.high)]
    spans, is_cut = distances(trees.high, trees.low).sum(axis=1), np.not_equal(*trees.children.T)
    roots, total = trees.roots, np.zeros(len(X))
    cap = np.finfo(float).max / 2
    step = max(1, _CELLS_AT_ONCE // (len(roots) * X.shape[1]))
    for first in range(0, len(X), step):
        block = np.ascontiguousarray(X[first : first + step].T)
        n = block.shape[1]
        node, row = roots.repeat(n), np.tile(np.arange(n), len(roots))
        uncut = np.ones(len(node))  # the chance that no cut so far has set the row apart
        while len(node):
            x, (nearest, high) = block.take(row, axis=1), (c.take(node, axis=1) for c in corners)
            np.minimum(np.maximum(nearest, x, out=nearest), high, out=nearest)
            with np.errstate(over="ignore"):
                nearest -= x
                gap = np.minimum(np.abs(nearest, out=nearest).sum(axis=0), cap)
            here = uncut * (gap / np.maximum(gap + spans.take(node), 5e-324))
            uncut -= here
            gained = here * if_cut_off.take(node) + uncut * as_held.take(node)
            total[first : first + n] += np.bincount(row, gained, n)
            onward = np.flatnonzero(is_cut.take(node))
            node, row, uncut = node.take(onward), row.take(onward), uncut.take(onward)
            right = block.take(trees.column.take(node) * n + row) >= trees.threshold.take(node)
            node = trees.children.take(node + node + right)
    return total / len(roots)


def _codisp_by_node(trees: CutTrees) -> tuple[Floats, Floats]:
    """That of a row in each leaf, and that of a new row that is cut off just above each node."""
    held, joined = np.zeros((2, len(trees.size)))
    node = trees.roots
    while len(node := node[np.not_equal(*trees.children[node].T)]):
        above, children = node[:, None], trees.children[node]
        own = trees.size[children]
        held[children] = np.maximum(held[above], own[:, ::-1] / own)
        joined[children] = np.maximum(joined[above], own[:, ::-1] / (own + 1))
        held[node] = 0
        node = children.ravel()
    return held, np.maximum(joined, trees.size)

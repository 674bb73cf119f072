"""Which leaf does each row reach in each tree? (The walk of the paper's Algorithm 3.)"""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from iforest.engine.masks import MAX_LEVELS, MaskRouter
from iforest.engine.oblique import weighted_sums
from iforest.engine.record import Nodes
from iforest.utils.arrays import Floats, Ints

type Blocks[V: np.generic] = Iterator[tuple[slice, Iterable[NDArray[V]]]]

BLOCK_ROWS = 8192  # rows routed at once, so that memory does not grow with rows x trees
_MASKS_PAY_FROM, _THREADS_PAY_FROM = 400, 200_000  # rows


def tested(nodes: Nodes, X: Floats, node: Ints) -> Floats:
    """What each row's node compares with its threshold: one value, or a weighted sum."""
    row_start = np.arange(0, X.size, X.shape[1])
    if nodes.tilt is None:
        return X.take(row_start + nodes.column.take(node), mode="clip")
    columns, weights = nodes.tilt.columns.take(node, 0), nodes.tilt.weights.take(node, 0)
    columns += row_start[:, None].repeat(columns.shape[-1], axis=1)
    return weighted_sums(X.take(columns), weights)


def walk(nodes: Nodes, X: Floats, start: Ints, levels: int) -> Ints:
    """Move each row of X down from its node in `start`. A row that is at a leaf stays there."""
    node = start
    for _ in range(levels):
        value = tested(nodes, X, node)
        goes_right = value >= nodes.threshold.take(node)
        if nodes.missing_goes_right is not None:
            goes_right |= np.isnan(value) & nodes.missing_goes_right.take(node)
        node = nodes.left.take(node) + goes_right
    return node


def read_leaves[V: np.generic](
    nodes: Nodes, X: Floats, values: NDArray[V], height_limit: int | None = None
) -> Blocks[V]:
    """For each block of rows, and in it for tree after tree: `values` at the leaves reached.

    Under a height limit, the node at that depth counts as the leaf.
    """
    levels = nodes.levels(height_limit)
    # Each term of an oblique cut makes a walk dearer, so masks pay sooner.
    terms = nodes.tilt.columns.shape[1] if nodes.tilt else 1
    has_gaps = nodes.missing_goes_right is not None and np.isnan(X).any()  # which masks cannot sort
    if len(X) * terms < _MASKS_PAY_FROM or levels == 0 or has_gaps:
        for first in range(0, len(X), _MASKS_PAY_FROM):
            rows = slice(first, first + _MASKS_PAY_FROM)
            block = np.ascontiguousarray(X[rows], dtype=float)
            start = np.broadcast_to(nodes.roots[:, None], (len(nodes.roots), len(block)))
            yield rows, values[walk(nodes, block, start, levels)]
        return

    n_blocks = -(-len(X) // BLOCK_ROWS)
    step = -(-len(X) // n_blocks)
    router = MaskRouter(nodes, min(levels, MAX_LEVELS), step)
    value_at = values[router.node_at]

    def read(block: Floats) -> Iterator[NDArray[V]]:
        for tree, turns in enumerate(router.turns(block)):
            if levels <= MAX_LEVELS:
                yield value_at[tree].take(turns, mode="clip")
            else:
                start = router.node_at[tree].take(turns)
                yield values.take(walk(nodes, block, start, levels - MAX_LEVELS))

    for first in range(0, len(X), step):
        rows = slice(first, first + step)
        yield rows, read(np.ascontiguousarray(X[rows]))


def in_halves(work: Callable[[slice], None], n_rows: int) -> None:
    """Work on all the rows: on two threads if they are many, and if there are threads."""
    if n_rows < _THREADS_PAY_FROM or sys.platform == "emscripten":
        work(slice(None))
        return
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(work, [slice(n_rows // 2), slice(n_rows // 2, None)]))

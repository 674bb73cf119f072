"""Which leaf does each row reach in each tree? (The walk of the paper's Algorithm 3.)"""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from iforest.engine.blocks import equal_parts
from iforest.engine.masks import MAX_LEVELS, MaskRouter
from iforest.engine.oblique import weighted_sums
from iforest.engine.record import Nodes
from iforest.engine.row_sets import Block
from iforest.utils.arrays import Floats, Ints, gather

# Given a block of rows, it yields a value for each in each tree: trees x rows, a few trees at once.
type Reader[V: np.generic] = Callable[[Floats], Iterator[NDArray[V]]]

_WALKS_AT_ONCE, _READS_AT_ONCE = 1 << 15, 1 << 17  # rows x trees
_GROUP_TREES = 128  # the most whose masks are in hand at once
_MASKS_PAY_FROM = 400  # rows, and one more for each column


def tested(nodes: Nodes, X: Floats, node: Ints) -> Floats:
    """What each row's node compares with its threshold: one value, or a weighted sum."""
    row_start = np.arange(0, X.size, X.shape[1])
    if nodes.tilt is None:
        cells = gather(nodes.column, node)
        cells += row_start
        return gather(X, cells)
    columns, weights = nodes.tilt.columns.take(node, 0), nodes.tilt.weights.take(node, 0)
    columns += row_start[:, None].repeat(columns.shape[-1], axis=1)
    return weighted_sums(X.take(columns), weights)


def walk(nodes: Nodes, X: Floats, start: Ints, levels: int) -> Ints:
    """Move each row of X down from its node in `start`. A row that is at a leaf stays there."""
    node = start
    for _ in range(levels):
        value = tested(nodes, X, node)
        goes_right = value >= gather(nodes.threshold, node)
        if nodes.missing_goes_right is not None:
            goes_right |= np.isnan(value) & nodes.missing_goes_right.take(node)
        node = gather(nodes.left, node)
        node += goes_right
    return node


def at_roots(nodes: Nodes, n_rows: int) -> Iterator[Ints]:
    """Where walks start: trees x rows, a few trees at once."""
    for trees in _few_trees(len(nodes.roots), _WALKS_AT_ONCE // n_rows):
        yield nodes.roots[trees, None].repeat(n_rows, axis=1)


def leaf_reader[V: np.generic](
    nodes: Nodes, values: NDArray[V], X: Floats, height_limit: int | None = None
) -> Reader[V]:
    """Reads `values` at the leaves that blocks of X reach, in the way that suits X's size.

    Under a height limit, the node at that depth counts as the leaf.
    """
    levels = nodes.levels(height_limit)

    def by_walking(rows: Floats) -> Iterator[NDArray[V]]:
        rows = np.ascontiguousarray(rows, dtype=float)
        for start in at_roots(nodes, len(rows)):
            yield values.take(walk(nodes, rows, start, levels))

    # Each term of an oblique cut makes a walk dearer, so masks pay sooner.
    terms = nodes.tilt.columns.shape[1] if nodes.tilt else 1
    if len(X) * terms < _MASKS_PAY_FROM + X.shape[1] or levels == 0:
        return by_walking

    routers = _routers(nodes, min(levels, MAX_LEVELS))
    values_at = [values.take(node_at) for _, node_at in routers]

    def by_masks(rows: Floats) -> Iterator[NDArray[V]]:
        if nodes.missing_goes_right is not None and np.isnan(rows).any():  # which cannot be sorted
            yield from by_walking(rows)
            return
        block = Block(rows)
        for (router, node_at), value_at in zip(routers, values_at, strict=True):
            addresses = router.addresses(block)
            if levels <= MAX_LEVELS:
                for trees in _few_trees(len(addresses), _READS_AT_ONCE // len(rows)):
                    yield gather(value_at, addresses[trees])
            else:
                for trees in _few_trees(len(addresses), _WALKS_AT_ONCE // len(rows)):
                    start = node_at.take(addresses[trees])
                    yield values.take(walk(nodes, block.rows, start, levels - MAX_LEVELS))

    return by_masks


# A long table is often scored in slices, and a forest's map after its points.
@lru_cache(maxsize=4)
def _routers(nodes: Nodes, levels: int) -> list[tuple[MaskRouter, Ints]]:
    """For each group of trees, its router and the node of the forest at each address."""
    routers = []
    for trees in equal_parts(len(nodes.roots), -(-len(nodes.roots) // _GROUP_TREES)):
        is_all = trees.stop - trees.start == len(nodes.roots)
        group = nodes if is_all else Nodes(**nodes.of_trees(trees.start, trees.stop))
        router = MaskRouter(group, levels)
        routers.append((router, router.node_at + nodes.roots[trees.start]))
    return routers


def _few_trees(n_trees: int, step: int) -> Iterator[slice]:
    return (slice(first, first + step) for first in range(0, n_trees, step))

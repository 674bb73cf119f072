"""The fast way down the top of the trees: send sets of rows, not rows.

A set of rows is a bit mask, so one machine word moves 64 rows through a cut. A child's set is
its parent's AND the cut's. Each level then gives one bit of every row's *turns*: a byte that
says at which levels the row went right, and so names the node that it reached.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iforest.engine.record import Nodes
from iforest.engine.row_sets import Block, ColumnCuts, PlaneCuts
from iforest.utils.arrays import BitMasks, Ints

MAX_LEVELS = 8  # the turns fill one byte


class _Level(NamedTuple):
    """The cuts at one depth, tree after tree."""

    cuts: slice  # among those of all levels
    arrivals: Ints  # for each cut, which set of the level above holds its rows
    trees: Ints  # those that have a cut here ...
    firsts: Ints  # ... and the first cut of each


class MaskRouter:
    """Routes blocks of rows through the first `levels` levels of at most 256 trees.

    A node's *address* has two bytes: its tree's number among these, and the turns that lead to it.
    """

    def __init__(self, nodes: Nodes, trees: slice, levels: int) -> None:
        roots, span = nodes.roots[trees], nodes.span(trees.start, trees.stop)
        depth = nodes.depth[span]
        cuts = (nodes.is_cut[span] & (depth < levels)).nonzero()[0]
        depth = depth[cuts]
        cuts = cuts[depth.astype(np.uint8).argsort(kind="stable")]
        self._cuts = (PlaneCuts if nodes.tilt else ColumnCuts)(nodes, cuts + span.start)
        self._tree_addresses = np.arange(len(roots), dtype=np.uint16)[:, None] << MAX_LEVELS

        # Nodes are counted from the first of these trees.
        lefts, node_at = nodes.left[span] - span.start, np.zeros(len(roots) << MAX_LEVELS, np.intp)
        place, address = np.zeros((2, len(lefts)), dtype=np.intp)
        address[roots - span.start] = self._tree_addresses[:, 0]
        node_at[:: 1 << MAX_LEVELS] = roots - span.start
        self._levels = []
        for k, (start, stop) in enumerate(pairwise([0, *np.bincount(depth).cumsum().tolist()])):
            these = cuts[start:stop]
            left, above = lefts[these], address[these]
            counts = np.bincount(above >> MAX_LEVELS)
            used = counts.nonzero()[0]
            self._levels.append(
                _Level(slice(start, stop), place[these], used, (counts.cumsum() - counts)[used])
            )
            children = np.concatenate([left, left + 1])
            place[children] = np.arange(len(children))
            address[children] = below = np.concatenate([above, above + (1 << k)])
            node_at[below] = children
        self.node_at = node_at + span.start

    def addresses(self, block: Block) -> NDArray[np.uint16]:
        """Of the node that each row reaches in each tree: trees x rows."""
        below, set_of_cut = self._cuts.below(block)
        planes = np.zeros((MAX_LEVELS, len(self._tree_addresses), block.words), dtype=np.uint64)
        sets = ~np.zeros((1, block.words), dtype=np.uint64)
        for level, plane in zip(self._levels, planes, strict=False):
            left, right = children = np.empty((2, len(level.arrivals), block.words), np.uint64)
            below.take(set_of_cut[level.cuts], axis=0, out=left, mode="clip")
            sets.take(level.arrivals, axis=0, out=right, mode="clip")
            left &= right
            right ^= left
            plane[level.trees] = np.bitwise_or.reduceat(right, level.firsts)
            sets = children.reshape(-1, block.words)
        addresses = _bytes_from_planes(planes)[:, : len(block.rows)].astype(np.uint16)
        addresses += self._tree_addresses
        return addresses


def _bytes_from_planes(planes: BitMasks) -> NDArray[np.uint8]:
    """Turn eight bits a row, in eight planes, into a byte a row: an 8 x 8 bit transpose."""
    for gap, pattern in (1, 0x5555555555555555), (2, 0x3333333333333333), (4, 0x0F0F0F0F0F0F0F0F):
        lower, upper = planes.reshape(-1, 2, gap * planes[0].size).swapaxes(0, 1)
        swap = lower >> np.uint64(gap)
        swap ^= upper
        swap &= np.uint64(pattern)
        upper ^= swap
        swap <<= np.uint64(gap)
        lower ^= swap
    return planes.swapaxes(0, 1).copy().reshape(planes.shape[1], -1).view(np.uint8)

"""The fast way down the top of the trees: send sets of rows, not rows.

A set of rows is a bit mask, so one machine word moves 64 rows through a cut. A child's set is
its parent's AND the cut's. Each level then gives one bit of every row's *turns*: a byte that
says at which levels the row went right, and so names the node that it reached.
"""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iforest.engine.record import Nodes
from iforest.engine.row_sets import Block, ColumnCuts, PlaneCuts
from iforest.utils.arrays import BitMasks, Ints

MAX_LEVELS = 8  # the turns fill one byte


class _Level(NamedTuple):
    """The cuts at one depth, in rounds: each tree's first, then each tree's second, and so on.

    With the trees that have most cuts in front, every round is one slice of the masks.
    """

    cuts: slice  # among those of all levels
    arrivals: Ints  # for each cut, which set of the level above holds its rows
    trees: Ints  # those of the first round
    round_ends: list[int]


class MaskRouter:
    """Routes blocks of rows through the first `levels` levels of at most 256 trees.

    A node's *address* has two bytes: the number of its tree, and the turns that lead to it.
    """

    def __init__(self, nodes: Nodes, levels: int) -> None:
        cuts, trees, round_sizes = _in_rounds(nodes, levels)
        self._cuts = PlaneCuts(nodes, cuts) if nodes.tilt else ColumnCuts(nodes, cuts)
        self._roots = np.arange(len(nodes.roots), dtype=np.uint16) << MAX_LEVELS
        self.node_at = nodes.roots.repeat(1 << MAX_LEVELS)  # for each address

        # The number of each node's set among those of its level, and its address.
        place, address = np.zeros((2, len(nodes)), dtype=np.intp)
        address[nodes.roots] = self._roots
        self._levels, start = [], 0
        for depth, sizes in enumerate(round_sizes):
            if not (ends := list(accumulate(filter(None, sizes)))):
                break
            span = slice(start, start := start + ends[-1])
            these = cuts[span]
            self._levels.append(_Level(span, place[these], trees[depth, : ends[0]], ends))
            left, here = nodes.left[these], address[these]
            children = np.concatenate([left, left + 1])
            place[children] = np.arange(len(children))
            address[children] = below = np.concatenate([here, here + (1 << depth)])
            self.node_at[below] = children

    def addresses(self, block: Block) -> NDArray[np.uint16]:
        """Of the node that each row reaches in each tree: trees x rows."""
        below, set_of_cut = self._cuts.below(block)
        planes = np.zeros((MAX_LEVELS, len(self._roots), block.words), dtype=np.uint64)
        sets = ~np.zeros((1, block.words), dtype=np.uint64)
        for level, plane in zip(self._levels, planes, strict=False):
            left, right = children = np.empty((2, len(level.arrivals), block.words), np.uint64)
            below.take(set_of_cut[level.cuts], axis=0, out=left, mode="clip")
            sets.take(level.arrivals, axis=0, out=right, mode="clip")
            left &= right
            right ^= left
            went_right = right[: len(level.trees)].copy()
            for start, stop in pairwise(level.round_ends):
                some = went_right[: stop - start]
                some |= right[start:stop]
            plane[level.trees] = went_right
            sets = children.reshape(-1, block.words)
        addresses = _bytes_from_planes(planes).astype(np.uint16, order="C")
        addresses = addresses.reshape(len(self._roots), -1)
        addresses += self._roots[:, None]
        return addresses[:, : len(block.rows)]


def _in_rounds(nodes: Nodes, levels: int) -> tuple[Ints, Ints, list[list[int]]]:
    """The cuts in `_Level`'s order, and for each depth the trees' order and the rounds' sizes."""
    cuts = np.flatnonzero(nodes.is_cut & (nodes.depth < levels))
    depth, n_trees = nodes.depth[cuts], len(nodes.roots)
    row = nodes.tree[cuts] * levels + depth  # The record keeps the cuts of such a row together.
    counts = np.bincount(row, minlength=n_trees * levels)
    trees = (-counts).reshape(n_trees, levels).argsort(axis=0)
    n_rounds = counts.max()
    round_ = depth * n_rounds + np.arange(len(cuts)) - (counts.cumsum() - counts)[row]
    sizes = np.bincount(round_, minlength=levels * n_rounds)
    ordered = np.empty_like(cuts)
    ordered[(sizes.cumsum() - sizes)[round_] + trees.argsort(axis=0).take(row)] = cuts
    return ordered, trees.T, sizes.reshape(levels, n_rounds).tolist()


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
    return planes.view(np.uint8).swapaxes(0, 1)

"""The fast way down the top of the trees: send sets of rows, not rows.

A set of rows is a bit mask, so one machine word moves 64 rows through a cut. A child's set is
its parent's AND the cut's. Each level then gives one bit of every row's *turns*: a byte that
says at which levels the row went right, and so names the node that it reached.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from iforest.engine.record import Nodes
from iforest.utils.arrays import BitMasks, Floats, Ints

MAX_LEVELS = 8  # the turns fill one byte
_SORT_PAYS_FROM = 100  # cuts on one column
_CACHED_SETS = 128  # `accumulate` strides across the masks, so it is given few at a time
_TILE_ROWS, _TILE_CELLS = 1024, 1 << 15  # numbers that are made and used within the cache


class MaskRouter:
    """Routes blocks of up to `block_rows` rows through the first `levels` levels of every tree."""

    def __init__(self, nodes: Nodes, levels: int, block_rows: int) -> None:
        # An odd number of words keeps successive masks from fighting over the same cache lines.
        self._words = -(-block_rows // 64) | 1
        self._n_trees = len(nodes.roots)

        cuts = np.flatnonzero(nodes.is_cut & (nodes.depth < levels))
        self._normals = None
        if nodes.tilt:
            self._normals = np.zeros((len(cuts), nodes.tilt.columns.max() + 1))
            np.put_along_axis(self._normals, nodes.tilt.columns[cuts], nodes.tilt.weights[cuts], 1)
        else:
            cuts = cuts[np.lexsort((nodes.threshold[cuts], nodes.column[cuts]))]
            self._columns, starts = np.unique(nodes.column[cuts], return_index=True)
            self._spans = [slice(*span) for span in pairwise([*starts, len(cuts)])]
        self._thresholds = nodes.threshold[cuts]
        self._goes_left = np.empty((len(cuts), self._words), dtype=np.uint64)

        self._levels = []
        place = np.zeros(len(nodes), dtype=np.intp)  # of each node's mask among its level's
        self.node_at = nodes.roots[:, None]  # for each tree, the node that each byte of turns names
        for depth in range(levels):
            level = _Level(nodes, cuts, depth, place)
            self._levels.append(level)
            children = nodes.left[cuts[level.cuts]]
            place[children], place[children + 1] = np.arange(2 * len(children)).reshape(2, -1)
            left = nodes.left[self.node_at]
            self.node_at = np.hstack([left, left + nodes.is_cut[self.node_at]])

    def turns(self, block: Floats) -> NDArray[np.uint8]:
        """Trees x rows. Bit k says whether the row went right at depth k."""
        # Rows are dealt out to bits in the order that _bytes_from_planes will collect them in.
        dealt = np.resize(np.arange(len(block)), (8, 8 * self._words)).T.ravel()
        columns = np.empty((block.shape[1], len(dealt)))
        step = max(64, _TILE_CELLS // block.shape[1])
        for first in range(0, len(dealt), step):  # A transpose is quick only within the cache.
            columns[:, first : first + step] = block.take(dealt[first : first + step], axis=0).T
        if self._normals is not None:
            _sums_below(columns, self._normals, self._thresholds, out=self._goes_left)
        else:
            for column, span in zip(self._columns, self._spans, strict=True):
                _rows_below(columns[column], self._thresholds[span], out=self._goes_left[span])

        planes = np.zeros((MAX_LEVELS, self._n_trees, self._words), dtype=np.uint64)
        sets = ~np.zeros((1, self._words), dtype=np.uint64)
        for level, plane in zip(self._levels, planes, strict=False):
            sets = level.split(sets, self._goes_left, plane)
        return _bytes_from_planes(planes)[:, : len(block)]


class _Level:
    """The cuts at one depth: each tree's first, then each tree's second, and so on.

    With the trees that have most cuts in front, every such round is one slice of the masks.
    """

    def __init__(self, nodes: Nodes, all_cuts: Ints, depth: int, place: Ints) -> None:
        cuts = np.flatnonzero(nodes.depth[all_cuts] == depth)
        cuts = cuts[all_cuts[cuts].argsort()]
        tree = nodes.tree[all_cuts[cuts]]
        round_ = np.arange(len(tree)) - tree.searchsorted(tree)
        order = np.lexsort((-np.bincount(tree)[tree], round_))
        self.cuts = cuts[order]
        self._places = place[all_cuts[self.cuts]]
        self._rounds = list(pairwise([0, *np.bincount(round_).cumsum().tolist()]))
        self._trees = tree[order][: self._rounds[0][1]]

    def split(self, sets: BitMasks, goes_left: BitMasks, plane: BitMasks) -> BitMasks:
        """The sets of all left children, then all right. Marks who went right in `plane`."""
        children = np.empty((2, len(self.cuts), sets.shape[1]), dtype=np.uint64)
        left, right = children
        goes_left.take(self.cuts, axis=0, out=left, mode="clip")
        sets.take(self._places, axis=0, out=right, mode="clip")
        left &= right
        right ^= left
        went_right = right[: len(self._trees)].copy()
        for start, stop in self._rounds[1:]:
            went_right[: stop - start] |= right[start:stop]
        plane[self._trees] = went_right
        return children.reshape(-1, sets.shape[1])


def _rows_below(values: Floats, thresholds: Floats, out: BitMasks) -> None:
    """For each of the ascending thresholds, the set of rows below it."""
    out_bytes = out.view(np.uint8)
    if len(thresholds) < _SORT_PAYS_FROM:
        out_bytes[:] = np.packbits(values < thresholds[:, None], axis=1, bitorder="little")
        return
    # Each set is the one before it plus the rows that lie between the two thresholds.
    order = values.argsort()
    n_below = values.take(order).searchsorted(thresholds)
    order = order[: n_below[-1]]
    set_start = np.arange(0, out.nbytes, out_bytes.shape[1]).repeat(np.diff(n_below, prepend=0))
    out_bytes.fill(0)
    np.add.at(out_bytes.reshape(-1), set_start + (order >> 3), 1 << (order.astype(np.uint8) & 7))
    for first in range(0, len(out), _CACHED_SETS):
        sets = out[first : first + _CACHED_SETS + 1]
        np.bitwise_or.accumulate(sets, out=sets)


def _sums_below(columns: Floats, normals: Floats, thresholds: Floats, out: BitMasks) -> None:
    """For each oblique cut, the set of rows whose weighted sum is below its threshold."""
    # As one more term, the threshold leaves only a sign to read, which is several times faster.
    planes = np.column_stack([normals, -thresholds])
    rows = np.ones((planes.shape[1], columns.shape[1]))
    rows[:-1] = columns[: normals.shape[1]]
    n_tiles = -(-rows.shape[1] // _TILE_ROWS)
    width = 64 * -(-out.shape[1] // n_tiles)
    step = _TILE_CELLS // width
    for first in range(0, rows.shape[1], width):
        tile = np.ascontiguousarray(rows[:, first : first + width])
        sets = out.view(np.uint8)[:, first // 8 : (first + width) // 8]
        sums = np.empty((step, tile.shape[1]))
        with np.errstate(over="ignore"):  # an overflow keeps its sign
            for cut in range(0, len(planes), step):
                some = planes[cut : cut + step]
                below = np.matmul(some, tile, out=sums[: len(some)]) < 0
                bits = np.packbits(below, bitorder="little")
                sets[cut : cut + step] = bits.reshape(len(some), -1)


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

"""Which rows of a block lie below each cut? The answers are bit masks, with 64 rows to a word."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from iforest.engine.record import Nodes
from iforest.utils.arrays import IN_BROWSER, BitMasks, Floats, Ints, gather

_SORT_PAYS_FROM = 64  # cuts for each column
_RUN = 16  # sets that are summed one after another
_TILE_ROWS, _TILE_CELLS = 1024, 1 << 15  # numbers that are made and used within the cache


class Block:
    """Rows that are routed together, as columns with one value for each bit of a mask."""

    def __init__(self, rows: Floats) -> None:
        self.rows = np.ascontiguousarray(rows)
        # An odd number of words keeps successive masks from fighting over the same cache lines.
        self.words = -(-len(rows) // 64) | 1
        # Rows are dealt out to bits in the order that `masks` will collect them in.
        dealt = np.arange(64 * self.words).reshape(8, -1).T.ravel()
        self.columns = np.empty((rows.shape[1], len(dealt)))
        step = max(64, _TILE_CELLS // rows.shape[1])
        for first in range(0, len(dealt), step):  # A transpose is quick only within the cache.
            some = slice(first, first + step)
            self.columns[:, some] = self.rows.take(dealt[some], axis=0, mode="clip").T

    @cached_property
    def ascending(self) -> tuple[Floats, Ints, BitMasks]:
        """Each column's values in order, and the word and the bit that stand for their rows."""
        values, order = _sorted_with_order(self.columns)
        return values, order >> 6, np.uint64(1) << (order & 63).astype(np.uint64)


class ColumnCuts:
    """Cuts that each test one column."""

    def __init__(self, nodes: Nodes, cuts: Ints) -> None:
        column, threshold = nodes.column[cuts], nodes.threshold[cuts]
        order = threshold.argsort()
        small = column.astype(np.min_scalar_type(column.max(initial=0)))  # for NumPy's radix sort
        order = order[small[order].argsort(kind="stable")]
        self._column, self._threshold = column[order], threshold[order]
        self._place = np.empty_like(order)
        self._place[order] = np.arange(len(order))
        bounds = pairwise([0, *np.bincount(column).cumsum().tolist()])
        self._spans = [(j, slice(a, b)) for j, (a, b) in enumerate(bounds) if a < b]

    def below(self, block: Block) -> tuple[BitMasks, Ints]:
        """Sets of rows, and for each cut the number of its set."""
        if len(self._column) >= _SORT_PAYS_FROM * len(block.columns):
            return self._by_sorting(block)
        sets = np.empty((len(self._column), 8 * block.words), dtype=np.uint8)
        for j, span in self._spans:
            below = block.columns[j] < self._threshold[span, None]
            sets[span] = np.packbits(below, bitorder="little").reshape(len(below), -1)
        return sets.view(np.uint64), self._place

    def _by_sorting(self, block: Block) -> tuple[BitMasks, Ints]:
        """Each set is the one before it, plus the rows that lie between the two thresholds."""
        values, word, bit = block.ascending
        passed = self._column * values.shape[1]  # the values before each cut, column after column
        for j, span in self._spans:
            passed[span] += values[j].searchsorted(self._threshold[span])
        new_rows, new_columns = np.diff([passed, self._column], prepend=0)
        is_new = (new_rows | new_columns) > 0  # Cuts with no row between them share a set.
        is_new[0] = True
        new_rows, new_columns = new_rows.compress(is_new), new_columns.compress(is_new)

        sums = _RunningSums(len(new_rows), block.words)
        # A finished column has set every bit of each word, so adding 1 empties the set again.
        firsts = new_columns.nonzero()[0]
        sums.terms[sums.place[firsts]] = new_columns[firsts, None]
        target = (sums.place * block.words).repeat(new_rows)
        target += word.ravel()[: len(target)]
        np.add.at(sums.terms.ravel(), target, bit.ravel()[: len(target)])
        set_of_cut = is_new.astype(np.intp).cumsum().take(self._place) - 1
        return sums.add_up(), sums.place.take(set_of_cut)


class _RunningSums:
    """Running sums of masks, several times faster than `np.cumsum`.

    The masks are stored as short runs side by side, so one step of the sum serves all the runs.
    """

    def __init__(self, count: int, words: int) -> None:
        n_runs = -(-count // _RUN)
        self.terms = np.zeros((_RUN * n_runs, words), dtype=np.uint64)
        self.place = np.arange(len(self.terms)).reshape(_RUN, n_runs).T.ravel()[:count]

    def add_up(self) -> BitMasks:
        """Turn each term into the sum so far."""
        steps = self.terms.reshape(_RUN, -1, self.terms.shape[1])
        steps[0, 1:] += steps.sum(axis=0)[:-1].cumsum(axis=0)  # Each run starts where one ends.
        for before, after in pairwise(steps):
            np.add(after, before, out=after)
        return self.terms


class PlaneCuts:
    """Cuts that each test a weighted sum of columns."""

    def __init__(self, nodes: Nodes, cuts: Ints) -> None:
        tilt = nodes.tilt
        assert tilt is not None
        # As one more term, the threshold leaves only a sign to read, which is several times faster.
        self._planes = np.zeros((len(cuts), tilt.columns.max() + 2))
        np.put_along_axis(self._planes, tilt.columns[cuts], tilt.weights[cuts], axis=1)
        self._planes[:, -1] = -nodes.threshold[cuts]

    def below(self, block: Block) -> tuple[BitMasks, Ints]:
        """Sets of rows, and for each cut the number of its set."""
        planes, out = self._planes, np.empty((len(self._planes), block.words), dtype=np.uint64)
        rows = np.ones((planes.shape[1], block.columns.shape[1]))
        rows[:-1] = block.columns[: len(rows) - 1]
        n_tiles = -(-rows.shape[1] // _TILE_ROWS)
        width = 64 * -(-block.words // n_tiles)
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
        return out, np.arange(len(out))


def _sorted_with_order(lines: Floats) -> tuple[Floats, Ints]:
    """`np.sort` and `np.argsort` of each line."""
    order = lines.argsort() if IN_BROWSER else _rough_order(lines)
    values = gather(lines, order + np.arange(0, lines.size, lines.shape[1])[:, None])
    for j in np.flatnonzero((values[:, 1:] < values[:, :-1]).any(axis=1)):
        mended = values[j].argsort(kind="stable")  # which is quick when little is out of place
        values[j], order[j] = values[j, mended], order[j, mended]
    return values, order


def _rough_order(lines: Floats) -> Ints:
    """`np.argsort` in half the time, but blind to each value's last few bits.

    In place of those, a value carries its own position through a plain sort.
    """
    last_bits = (1 << lines.shape[1].bit_length()) - 1
    tagged = lines.view(np.int64) & ~last_bits
    tagged |= np.arange(lines.shape[1])
    tagged.view(float).sort()
    tagged &= last_bits
    order: Ints = tagged.astype(np.intp, copy=False)
    return order

"""A column's cells, kept so that a million of them are neither large nor slow."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, count
from typing import overload

import numpy as np

from iforest.utils.arrays import Bools, Ints

BETWEEN = "\0"  # No cell holds it: a file that does is refused as binary.
BLOCK_ROWS = 2000


class Texts:
    """Each block is one string, of a few thousand cells with `BETWEEN` between them.

    That takes a seventh of the memory of a list. Work on a block is one call, which is quick
    enough that other threads hardly wait for it.
    """

    def __init__(self, blocks: Iterable[str]) -> None:
        self.blocks = list(blocks)
        self._starts = [0, *accumulate(block.count(BETWEEN) + 1 for block in self.blocks)]
        self._last_split = -1, list[str]()

    @classmethod
    def blank(cls, n_rows: int) -> Texts:
        starts = range(0, n_rows, BLOCK_ROWS)
        return cls(BETWEEN * (min(n_rows - start, BLOCK_ROWS) - 1) for start in starts)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split(BETWEEN) for block in self.blocks)

    @overload
    def __getitem__(self, at: int | np.integer) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: int | np.integer | slice) -> str | list[str]:
        if not isinstance(at, slice):
            block, place = self._place(range(len(self))[at])
            return self._split(block)[place]
        start, stop, step = at.indices(len(self))
        cells: list[str] = []
        while start < stop:
            block, place = self._place(start)
            cells += (some := self._split(block)[place : place + stop - start : step])
            start += len(some) * step
        return cells

    def among(self, texts: Collection[str]) -> Bools:
        """Whether each cell is one of these."""
        return np.fromiter(map(set(texts).__contains__, self), bool, len(self))

    def without(self, rows: Sequence[int]) -> Texts:
        """`rows` ascend."""
        changed: dict[int, list[str]] = {}
        for block, place in map(self._place, reversed(rows)):
            if block not in changed:
                changed[block] = self.blocks[block].split(BETWEEN)
            del changed[block][place]
        return Texts(
            BETWEEN.join(changed[i]) if i in changed else block
            for i, block in enumerate(self.blocks)
            if changed.get(i) != []
        )

    def _place(self, row: int) -> tuple[int, int]:
        block = bisect_right(self._starts, row) - 1
        return block, row - self._starts[block]

    def _split(self, block: int) -> list[str]:
        """Rows are mostly asked for in order, so the last block stays split."""
        if (last := self._last_split)[0] != block:
            last = self._last_split = block, self.blocks[block].split(BETWEEN)
        return last[1]


def numbered[T: Hashable](values: Iterable[T]) -> tuple[list[T], Ints]:
    """The distinct values as they first appear, and the place of each value among those."""
    places: dict[T, int] = defaultdict(count().__next__)
    of_values = np.fromiter(map(places.__getitem__, values), np.intp)
    return list(places), of_values

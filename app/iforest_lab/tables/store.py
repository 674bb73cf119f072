"""From rows of cells to columns of text, and the count of each shape in them."""

from collections import Counter
from itertools import chain, repeat, zip_longest

import numpy as np

from iforest.utils.arrays import Ints
from iforest_lab.tables.lines import Batch
from iforest_lab.tables.numerals import count_shapes
from iforest_lab.tables.texts import BETWEEN, BLOCK_ROWS, Texts

# Free text has about as many shapes as cells, and a thousand tell as much as a million.
MOST_SHAPES = 5000
_CELLS_IN_BLOCKS = 200_000  # of all columns side by side, as they are split to write a row
_ASCII_SPACES = [c for c in map(chr, range(128)) if c.isspace()]


class Store:
    """Rows are gathered column by column, until they are enough for a block of `Texts`."""

    def __init__(self, least_width: int) -> None:
        self.blocks: list[list[str]] = []
        self.shape_counts: list[Counter[str]] = []
        self.n_rows = self._in_blocks = 0
        self._least_width = least_width
        self._gathered: list[list[str]] = []
        self._numbers: list[Ints] = [np.empty(0, np.intp)]

    @property
    def width(self) -> int:
        return len(self.blocks)

    def add(self, batch: Batch) -> None:
        if not batch.rows:
            return
        columns = [BETWEEN.join(cells) for cells in zip_longest(*batch.rows, fillvalue="")]
        while self.width < max(len(columns), self._least_width):
            self.blocks.append(Texts.blank(self._in_blocks).blocks)
            self.shape_counts.append(Counter({"": self._in_blocks}))
            self._gathered.append(Texts.blank(self.n_rows - self._in_blocks).blocks)
        blank = BETWEEN * (len(batch.rows) - 1)
        for gathered, column in zip(self._gathered, chain(columns, repeat(blank)), strict=False):
            gathered.append(column)
        self._numbers.append(np.fromiter(batch.numbers, np.intp))
        self.n_rows += len(batch.rows)
        if self.n_rows - self._in_blocks >= min(BLOCK_ROWS, _CELLS_IN_BLOCKS // self.width):
            self._make_blocks()

    def finish(self) -> Ints:
        """Returns each row's line."""
        if self.n_rows > self._in_blocks:
            self._make_blocks()
        return np.concatenate(self._numbers)

    def _make_blocks(self) -> None:
        columns = zip(self._gathered, self.blocks, self.shape_counts, strict=True)
        for gathered, blocks, counts in columns:
            blocks.append(_stripped(BETWEEN.join(gathered)))
            gathered.clear()
            if len(counts) < MOST_SHAPES:
                count_shapes(blocks[-1], counts)
        self._in_blocks = self.n_rows


def _stripped(block: str) -> str:
    if block.isascii() and not any(space in block for space in _ASCII_SPACES):
        return block
    return BETWEEN.join(map(str.strip, block.split(BETWEEN)))

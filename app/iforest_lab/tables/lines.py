"""The lines of one sheet, and the first of them as they are shown to the user."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from iforest_lab.messages import RefusalError
from iforest_lab.tables.source import Source

type Line = tuple[int, list[str]]  # its number in the file, from 1, and its cells

_FIRST_LINES, _MOST_LINES = 300, 600
_MOST_CELLS, _LONGEST_CELL = 30, 80


class Batch(NamedTuple):
    """Lines that follow one another, and are few enough to be worked on in one call."""

    numbers: Sequence[int]
    rows: list[list[str]]

    @property
    def lines(self) -> Iterator[Line]:
        return zip(self.numbers, self.rows, strict=True)

    @classmethod
    def of(cls, lines: Iterable[Line]) -> Batch:
        listed = list(lines)
        return cls([number for number, _ in listed], [cells for _, cells in listed])


@dataclass
class Tally:
    """What only a workbook tells. It is complete once the sheet's lines have been read."""

    hidden_rows: int = 0
    unsaved_formulas: int = 0
    durations: set[int] = field(default_factory=set)  # the columns that are formatted as such


class Lines(NamedTuple):
    """They are read as they are asked for. A text file is one sheet."""

    batches: Iterator[Batch]
    length: int  # roughly, for showing progress
    filled: Callable[[], Iterator[int]]  # counts those that hold something, piece by piece
    tally: Tally
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()


@dataclass(eq=False)
class Preview:
    """The first lines and those that are not rows, with what each was taken for."""

    source: Source
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    cells: dict[int, list[str]] = field(default_factory=dict)  # by the number of the line
    marks: dict[int, str] = field(default_factory=dict)  # "header" or "aside"; the rest are "data"

    def add_first(self, lines: list[Line]) -> None:
        for number, cells in lines[:_FIRST_LINES]:
            self.cells[number] = shortened(cells)

    def mark(self, line: Line, mark: str) -> None:
        number, cells = line
        if mark == "header" or number in self.cells or len(self.cells) < _MOST_LINES:
            self.cells[number], self.marks[number] = shortened(cells), mark


class ReadingError(RefusalError):
    """A refusal of a file whose lines can still be shown, so that the user can mend the reading."""

    def __init__(self, refusal: RefusalError, preview: Preview) -> None:
        super().__init__(refusal.notice.key, **refusal.notice.values)
        self.preview = preview


def shortened(cells: list[str]) -> list[str]:
    return [cell.strip()[:_LONGEST_CELL] for cell in cells[:_MOST_CELLS]]

"""The lines of the file as the page shows them, each with what it was taken for."""

from typing import NamedTuple

from iforest_lab.lessons.explain.state import Explain
from iforest_lab.tables import numerals
from iforest_lab.tables.lines import shortened
from iforest_lab.ui.controls import Pages

LINES_A_PAGE = 20


class Cell(NamedTuple):
    text: str
    is_missing: bool  # although it holds something
    can_be_marked: bool


class ShownLine(NamedTuple):
    number: int
    mark: str  # "header", "data" or "aside"
    cells: list[Cell]


def shown_lines(lesson: Explain) -> tuple[Pages, list[ShownLine]]:
    """The first lines, the lines that are not rows, and the chosen row's line."""
    preview, missing = lesson.preview, lesson.offer.contents.source.missing
    cells = dict(preview.cells)
    chosen = chosen_line(lesson)
    if chosen and chosen not in cells:
        cells[chosen] = shortened(
            [column.cells[lesson.chosen_row] for column in lesson.data.columns]
        )
    numbers = sorted(cells)
    pages = Pages.of(len(numbers), LINES_A_PAGE, lesson.columns_page)

    def shown(number: int) -> ShownLine:
        mark = preview.marks.get(number, "data")
        is_data, coded = mark == "data", _coded_columns(lesson, number)
        line = [
            Cell(
                text,
                is_missing=is_data and (text in missing or j in coded),
                can_be_marked=is_data
                and lesson.can_reread
                and text.lower() not in numerals.MISSING,
            )
            for j, text in enumerate(cells[number])
        ]
        return ShownLine(number, mark, line)

    return pages, [shown(numbers[i]) for i in pages.items]


def _coded_columns(lesson: Explain, line: int) -> set[int]:
    """Those in which this line has a code such as -999."""
    table = lesson.data
    row = int(table.lines.searchsorted(line))
    if lesson.refused or row == len(table):
        return set()
    return {j for j, c in enumerate(table.columns) if c.is_code is not None and c.is_code[row]}


def chosen_line(lesson: Explain) -> int | None:
    is_shown = lesson.ranking and not lesson.refused
    return int(lesson.data.lines[lesson.chosen_row]) if is_shown else None

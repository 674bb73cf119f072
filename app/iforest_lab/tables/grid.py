"""A sheet's rows as columns of text, without the lines that are not rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import batched, chain, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iforest.utils.arrays import Ints
from iforest.utils.progress import Steps
from iforest_lab.messages import RefusalError
from iforest_lab.tables.layout import Layout, Profile, find_layout
from iforest_lab.tables.lines import Line, Lines, Preview
from iforest_lab.tables.numerals import kind_of_cell, shapes
from iforest_lab.tables.source import Source

Texts = NDArray[Any]
CELLS_AT_ONCE = 50_000
_TOP_LINES, _TOP_CELLS = 3000, 200_000  # in which the header is looked for, comments aside
_MOST_FOOTER_LINES = 50
_MARKED = r"[#*†‡%!]|//|```|\(?\w\)\s|(notes?|sources?|quelle|hinweis)\b"
_REMARK = re.compile(rf"\s*(?:(?P<marked>{_MARKED})|\S+(\s+\S+){{3}}|[^\W\d][^:]*:)", re.IGNORECASE)


@dataclass(eq=False)
class Grid:
    header: list[str]
    preview: Preview
    columns: list[Texts] = field(default_factory=list)
    shape_counts: list[Counter[str]] = field(default_factory=list)  # one for each column
    lines: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # each row's, in the file
    set_aside: dict[int, str] = field(default_factory=dict)  # titles, totals, comments and the like
    too_long: set[int] = field(default_factory=set)  # lines with more cells than the header
    padded: set[int] = field(default_factory=set)  # early lines that end with an empty cell

    def put_aside(self, line: Line) -> None:
        self.preview.mark(line, "aside")
        self.set_aside[line[0]] = " ".join(filter(None, map(str.strip, line[1])))[:200]

    def remove(self, rows: list[int]) -> None:
        """Set these rows aside after all."""
        for row in rows:
            self.put_aside((int(self.lines[row]), [column[row] for column in self.columns]))
        if rows:
            for column, counts in zip(self.columns, self.shape_counts, strict=True):
                counts -= Counter(shapes(column[rows].tolist()))
            self.columns = [np.delete(column, rows) for column in self.columns]
            self.lines = np.delete(self.lines, rows)


def read_grid(lines: Lines, source: Source, preview: Preview) -> Steps[Grid]:
    """Empty lines are passed over. Any other line that is not a row is listed."""
    grid = Grid([], preview)
    rows = _filled(lines.rows, source, grid)
    top = _top(rows, source, preview)
    if not top:
        raise RefusalError("file.empty")
    layout = find_layout(top, source, grid.padded if lines.separator else None)
    grid.header = layout.names
    kept = []
    for i, line in enumerate(top[: layout.first]):
        if i in layout.header:
            preview.mark(line, "header")
        elif line[0] in source.keep_lines:
            kept.append(line)
        else:
            grid.put_aside(line)
    body: Iterator[Line] = chain(top[layout.first :], rows)
    if not source.verbatim:
        body = _without_remarks(body, top, layout, grid, source)

    width = max(len(grid.header), layout.profile.width)
    pieces: list[list[Texts]] = []
    numbers: list[int] = []
    for batch in batched(chain(kept, body), max(CELLS_AT_ONCE // width, 20), strict=False):
        grid.too_long.update(number for number, cells in batch if len(cells) > width)
        _store([cells for _, cells in batch], grid, pieces, len(numbers))
        numbers += (number for number, _ in batch)
        source.limits.check("cells", len(numbers) * len(pieces))
        yield min(len(numbers) / max(lines.length, 1), 1)
    grid.lines = np.array(numbers, dtype=np.intp)
    for piece in pieces:
        grid.columns.append(np.concatenate(piece))
        piece.clear()
        yield 1
    if not source.verbatim:
        footer = _footer(grid, layout.profile)
        grid.remove([row for row in footer if grid.lines[row] not in source.keep_lines])
    return grid


def _footer(grid: Grid, profile: Profile) -> list[int]:
    """The last rows, if they have no numbers and lie apart or in the wrong columns."""
    rows, is_odd = [], False
    for row in range(len(grid.lines) - 1, max(len(grid.lines) - _MOST_FOOTER_LINES, 1), -1):
        cells = [column[row] for column in grid.columns]
        right, wrong = profile.matches(cells)
        says_missing = "missing" in map(kind_of_cell, filter(None, cells))
        if right or says_missing or not profile.typed or profile.is_described(cells):
            break
        rows.append(row)
        is_apart = grid.lines[row] > grid.lines[row - 1] + 1
        is_odd |= bool(is_apart or wrong > 1 or not any(map(str.isalnum, cells[0])))
    return rows if is_odd else []


def _filled(lines: Iterator[Line], source: Source, grid: Grid) -> Iterator[Line]:
    skipped = set(source.skip_lines)
    for line in lines:
        cells = line[1]
        if line[0] <= _TOP_LINES and cells and not cells[-1].strip():
            grid.padded.add(line[0])
        while cells and not cells[-1].strip():
            cells.pop()
        if len(cells) > source.limits.columns:
            source.limits.check("columns", len(cells))
        if cells and line[0] in skipped:
            grid.put_aside(line)
        elif cells:
            yield line


def _top(rows: Iterator[Line], source: Source, preview: Preview) -> list[Line]:
    top, counted, n_cells = [], 0, 0
    try:
        for line in rows:
            top.append(line)
            if line[0] > source.header_line and not line[1][0].startswith("# "):
                counted, n_cells = counted + 1, n_cells + len(line[1])
            if counted >= _TOP_LINES or n_cells > _TOP_CELLS or len(top) > 20 * _TOP_LINES:
                break
    finally:  # The lines before a broken one help to mend it.
        preview.add_first(top)
    return top


def _without_remarks(
    body: Iterator[Line], top: list[Line], layout: Layout, grid: Grid, source: Source
) -> Iterator[Line]:
    headers, kept = [top[i][1] for i in layout.header], set(source.keep_lines)
    for line in body:
        cells = line[1]
        remark = _REMARK.match(cells[0])
        is_other = cells in headers or (
            remark and _is_remark(cells, bool(remark["marked"]), layout.profile)
        )
        if is_other and line[0] not in kept:
            grid.put_aside(line)
        else:
            yield line


def _is_remark(cells: list[str], is_marked: bool, profile: Profile) -> bool:
    """A row may start like one too, but then it has its numbers, or says that they are missing."""
    if profile.is_data(cells) or not profile.typed:
        return False
    right, wrong = profile.matches(cells)
    if is_marked:
        return right <= wrong
    filled = [cell for cell in cells if cell.strip()]
    says_missing = "missing" in map(kind_of_cell, filled)
    is_short = len(filled) <= max(profile.width // 2, 1) and not profile.is_described(cells)
    return is_short and right <= wrong and not says_missing


def _store(batch: list[list[str]], grid: Grid, pieces: list[list[Texts]], above: int) -> None:
    columns = list(zip_longest(*batch, fillvalue=""))
    columns += [("",) * len(batch)] * (max(len(pieces), len(grid.header)) - len(columns))
    for j, column in enumerate(columns):
        if j == len(pieces):
            pieces.append([np.full(above, "", dtype="T")])
            grid.shape_counts.append(Counter({"": above}))
        cells = list(map(str.strip, column))
        pieces[j].append(np.array(cells, dtype="T"))
        # Free text has about as many shapes as cells, and a thousand tell as much as a million.
        if len(grid.shape_counts[j]) < 5000:
            grid.shape_counts[j].update(shapes(cells))

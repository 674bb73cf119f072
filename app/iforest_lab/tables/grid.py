"""A sheet's rows as columns of text, without the lines that are not rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from iforest.utils.arrays import Ints
from iforest.utils.progress import Steps
from iforest_lab.messages import RefusalError
from iforest_lab.tables.layout import Layout, Profile, find_layout
from iforest_lab.tables.lines import Batch, Line, Lines, Preview
from iforest_lab.tables.numerals import kind_of_cell, shapes
from iforest_lab.tables.source import Source
from iforest_lab.tables.store import Store
from iforest_lab.tables.texts import Texts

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
        rows = sorted(rows)
        cells = [[column[row] for row in rows] for column in self.columns]
        for line, *own in zip(self.lines[rows].tolist(), *cells, strict=True):
            self.put_aside((line, own))
        if rows:
            for own, counts in zip(cells, self.shape_counts, strict=True):
                counts -= Counter(shapes(own))
            self.columns = [column.without(rows) for column in self.columns]
            self.lines = np.delete(self.lines, rows)


def read_grid(lines: Lines, source: Source, preview: Preview) -> Steps[Grid]:
    """Empty lines are passed over. Any other line that is not a row is listed."""
    grid = Grid([], preview)
    top, after_top = _top(lines.batches, source, grid)
    if not top:
        raise RefusalError("file.empty")
    layout = find_layout(top, source, grid.padded if lines.separator else None)
    grid.header, width = layout.names, max(len(layout.names), layout.profile.width)
    yield from _require_room(lines, layout.first + len(source.skip_lines), width, source)
    kept = []
    for i, line in enumerate(top[: layout.first]):
        if i in layout.header:
            preview.mark(line, "header")
        elif line[0] in source.keep_lines:
            kept.append(line)
        else:
            grid.put_aside(line)

    headers, store = [top[i][1] for i in layout.header], Store(len(grid.header))

    def add(rows: Iterable[Line]) -> None:
        batch = Batch.of(rows)
        grid.too_long.update(number for number, cells in batch.lines if len(cells) > width)
        store.add(batch)

    add(kept)
    add(_without_remarks(chain(top[layout.first :], after_top), headers, layout, grid, source))
    for batch in lines.batches:
        if _are_all_rows(batch, min(width, store.width), headers, source):
            store.add(batch)
        else:
            add(_without_remarks(_filled(batch, source, grid), headers, layout, grid, source))
        source.limits.check("cells", store.n_rows * store.width)
        yield min(store.n_rows / max(lines.length, 1), 1)
    source.limits.check("cells", store.n_rows * store.width)
    grid.lines, grid.shape_counts = store.finish(), store.shape_counts
    while store.blocks:
        grid.columns.append(Texts(store.blocks.pop(0)))
        yield 1
    if not source.verbatim:
        footer = _footer(grid, layout.profile)
        grid.remove([row for row in footer if grid.lines[row] not in source.keep_lines])
    return grid


def _require_room(lines: Lines, n_aside: int, width: int, source: Source) -> Steps[None]:
    """Counting the lines is far quicker than finding out by storing them."""
    n_rows = -n_aside
    for count in lines.filled() if lines.length * width > source.limits.cells else ():
        source.limits.check("cells", (n_rows := n_rows + count) * width)
        yield 0


def _are_all_rows(batch: Batch, width: int, headers: list[list[str]], source: Source) -> bool:
    """Whether the first cells and the lengths leave no doubt, so that no line need be looked at."""
    if not batch.rows or not all(batch.rows) or max(map(len, batch.rows)) > width:
        return False
    firsts = [cells[0] for cells in batch.rows]
    is_numeric = all(firsts) and not "".join(firsts).strip("0123456789.-")
    return (
        (is_numeric or (all(map(str.strip, firsts)) and not any(map(_REMARK.match, firsts))))
        and not any(cells[0] in firsts for cells in headers)
        and not any(number in batch.numbers for number in source.skip_lines)
    )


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


def _filled(batch: Batch, source: Source, grid: Grid) -> Iterator[Line]:
    skipped = set(source.skip_lines)
    for line in batch.lines:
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


def _top(batches: Iterator[Batch], source: Source, grid: Grid) -> tuple[list[Line], Iterable[Line]]:
    """With the rest of the batch in which it ends."""
    top, counted, n_cells = [], 0, 0
    try:
        for batch in batches:
            for line in (lines := _filled(batch, source, grid)):
                top.append(line)
                if line[0] > source.header_line and not line[1][0].startswith("# "):
                    counted, n_cells = counted + 1, n_cells + len(line[1])
                if counted >= _TOP_LINES or n_cells > _TOP_CELLS or len(top) > 20 * _TOP_LINES:
                    return top, lines
    finally:  # The lines before a broken one help to mend it.
        grid.preview.add_first(top)
    return top, ()


def _without_remarks(
    body: Iterator[Line], headers: list[list[str]], layout: Layout, grid: Grid, source: Source
) -> Iterator[Line]:
    if source.verbatim:
        yield from body
        return
    for line in body:
        cells = line[1]
        remark = _REMARK.match(cells[0])
        is_other = cells in headers or (
            remark and _is_remark(cells, bool(remark["marked"]), layout.profile)
        )
        if is_other and line[0] not in source.keep_lines:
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

"""Finding the table among a sheet's lines: its header, its rows, and what is neither."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iforest.utils.progress import Steps
from iforest_lab.messages import RefusalError
from iforest_lab.tables.limits import Limits
from iforest_lab.tables.lines import Lines
from iforest_lab.tables.numerals import kind_of_cell, shapes
from iforest_lab.tables.source import Source

Texts = NDArray[Any]
CELLS_AT_ONCE = 50_000
_TOTAL = re.compile(r"(grand |sub-?)?totals?|sum|summe|gesamt|المجموع|الإجمالي|جمع( کل)?", re.I)


@dataclass(eq=False)
class Grid:
    """Cells as text, column by column."""

    header: list[str]
    columns: list[Texts] = field(default_factory=list)
    shape_counts: list[Counter[str]] = field(default_factory=list)  # one for each column
    set_aside: list[str] = field(default_factory=list)  # titles, totals, comments and the like
    too_long: list[int] = field(default_factory=list)  # rows with more cells than the header


def read_grid(lines: Lines, source: Source, least_rows: int) -> Steps[Grid]:
    """Empty lines are passed over. Any other line that is not a row is listed."""
    rows = filter(None, (_trimmed(row, source.limits) for row in lines.rows))
    top = list(islice(rows, 60))
    if not top:
        raise RefusalError("file.empty")
    header, first = _find_header(top, source.header)
    grid = Grid([] if header is None else top[header])
    grid.set_aside = [_joined(row) for i, row in enumerate(top[:first]) if i != header]
    usual = max(len(grid.header), Counter(map(len, top)).most_common(1)[0][0])

    def is_row(row: list[str]) -> bool:
        if row != grid.header and not (row[0].startswith("# ") and len(row) < usual):
            return True
        if len(grid.set_aside) < 100 and _joined(row) not in grid.set_aside:
            grid.set_aside.append(_joined(row))
        return False

    body = chain(top[first:], rows)
    if not source.verbatim:
        body = filter(is_row, body)  # type: ignore[assignment]
    pieces: list[list[Texts]] = []
    count, size = 0, max(CELLS_AT_ONCE // usual, 20)
    batch = list(islice(body, size))
    while batch:
        batch += islice(body, size)
        # The last lines are held back until it is known whether the sheet ends with them.
        batch, held = (batch[:-10], batch[-10:]) if len(batch) > size else (batch, [])
        while not held and not source.verbatim and len(batch) > 2 and _is_footer(batch[-1], usual):
            grid.set_aside.append(_joined(batch.pop()))
        grid.too_long += [count + i for i, row in enumerate(batch) if len(row) > usual]
        _store(batch, grid, pieces, count)
        count, batch = count + len(batch), held
        source.limits.check("cells", count * len(pieces))
        yield min(count / max(lines.length, 1), 1)

    if count < least_rows:
        raise RefusalError("file.few_rows" if count else "file.no_rows")
    for piece in pieces:
        grid.columns.append(np.concatenate(piece))
        piece.clear()
        yield 1
    return grid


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


def _trimmed(row: list[str], limits: Limits) -> list[str]:
    while row and not row[-1].strip():
        row.pop()
    limits.check("columns", len(row))
    return row


def _joined(row: Iterable[str]) -> str:
    return " ".join(filter(None, map(str.strip, row)))


def _is_footer(row: list[str], usual: int) -> bool:
    filled = [cell.strip() for cell in row if cell.strip()]
    is_remark = len(filled) == 1 < usual and (
        ":" in filled[0] or filled[0].count(" ") >= 3 or filled[0] == "```"
    )
    is_total = bool(_TOTAL.fullmatch(filled[0].rstrip(":")))
    return kind_of_cell(filled[0]) == "text" and (is_remark or is_total)


def _find_header(top: list[list[str]], told: str) -> tuple[int | None, int]:
    """The place of the header, if there is one, and of the first row of data."""
    kinds = [[kind_of_cell(cell) for cell in row[:100]] for row in top]
    filled = [sum(bool(cell.strip()) for cell in row) for row in top]
    typed = {}  # the columns of numbers or of dates, judged by the lower lines
    for j, column in enumerate(zip_longest(*kinds[len(top) // 2 :], fillvalue="missing")):
        present = Counter(kind for kind in column if kind != "missing")
        if present and (kind := present.most_common(1)[0][0]) != "text":
            typed[j] = kind

    def count(i: int, wanted: str | None = None) -> int:
        return sum(kinds[i][j : j + 1] == [wanted or kind] for j, kind in typed.items())

    usual = sorted(filled)[len(top) // 2]
    data = next((i for i in range(len(top)) if count(i) and 2 * filled[i] > usual), 0)
    # Words stand over the numbers in a header. A title has fewer cells.
    above = [i for i in range(data) if filled[i] >= min(2, usual) and count(i, "text")]
    header = max(above, key=lambda i: _likeness_to_names(top[i]), default=None)
    numbered = count(data, "text") or _counts_up(top[data : data + 2])
    if header is None and told != "no" and (told == "yes" or numbered or not typed):
        return data, data + 1
    if header is None or told == "no":
        start = next(i for i in range(data + 1) if i == data or filled[i] > 1 or usual == 1)
        return None, start if header is None else header
    # A line of units may follow the header. Any other line there is a row with its numbers missing.
    first = header + 1
    while first < data and count(first, "text"):
        others = [cell.strip() for j, cell in enumerate(top[first]) if j not in typed]
        if any(kind_of_cell(cell) != "missing" and cell[0] not in "([" for cell in others):
            break
        first += 1
    return header, first


def _likeness_to_names(row: list[str]) -> int:
    """Names differ from one another, and are not labels such as "Exported:"."""
    return len({cell for cell in row if kind_of_cell(cell) != "missing" and not cell.endswith(":")})


def _counts_up(rows: list[list[str]]) -> bool:
    """Whether the first row alone is like 2024, 2025, 2026 or 0, 1, 2."""

    def counts(row: list[str]) -> bool:
        whole = [int(cell) for cell in row if cell.strip().isdecimal() and len(cell) < 9]
        if len(whole) < max(2, len(row) - 1) or not (whole[0] == 0 or 1900 < whole[0] < 2100):
            return False
        return all(b == a + 1 for a, b in pairwise(whole))

    return list(map(counts, rows)) == [True, False]

"""From a file to its table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from operator import indexOf

import numpy as np

from iforest.utils.progress import Steps, part
from iforest_lab.messages import RefusalError
from iforest_lab.tables import gaps, numerals
from iforest_lab.tables.column import (
    Column,
    as_duration,
    kind_by_shape,
    read_numbers,
    with_truth_values,
)
from iforest_lab.tables.delimited import read_delimited
from iforest_lab.tables.grid import Grid, read_grid
from iforest_lab.tables.lines import Lines, Preview, ReadingError
from iforest_lab.tables.source import Source
from iforest_lab.tables.table import FURTHER_RESULTS, RESULTS, Table, unique
from iforest_lab.tables.texts import Texts
from iforest_lab.tables.totals import summary_rows

_NO_TABLE_HERE = "file.empty", "file.no_rows", "file.few_rows", "file.no_numbers", "file.unsaved"
# A short sheet is a list to look things up in, if a later one is several times its size.
_SHORT_ROWS, _MUCH_LONGER = 50, 4


def read_table(source: Source, least_rows: int = 2) -> Steps[Table]:
    """In a workbook, the table is the first that has numbers to score, unless it is dwarfed."""
    if source.is_parquet:
        from iforest_lab.tables.parquet import read_parquet  # noqa: PLC0415 (see `_sheets`)

        as_text = yield from part(read_parquet(source), 0, 0.5)
        as_text = replace(as_text, missing=source.missing, skip_lines=source.skip_lines)
        table = yield from part(read_table(as_text, least_rows), 0.5, 1)
        return replace(table, source=replace(source, verbatim=True))
    best: Table | None = None
    refusals = []
    for lines in (yield from _sheets(source)):
        if best and best.usual_scored and lines.length < _MUCH_LONGER * len(best):
            continue
        preview = Preview(source, lines.sheet, lines.sheets)
        try:
            table = yield from _read_sheet(lines, source, preview, least_rows)
        except RefusalError as refusal:
            refusals.append(ReadingError(refusal, preview))
            if refusal.notice.key not in _NO_TABLE_HERE and not (best and best.usual_scored):
                raise refusals[-1] from refusal
            continue
        is_first = not (best and best.usual_scored)
        if source.version == 1 or (is_first and table.usual_scored and len(table) >= _SHORT_ROWS):
            return table
        best = table if not best or _size(table) > _MUCH_LONGER * _size(best) else best
    if not best:
        raise refusals[0] if refusals else RefusalError("file.empty")
    return best


def _size(table: Table) -> int:
    return len(table) * len(table.usual_scored)


def _sheets(source: Source) -> Steps[Iterable[Lines]]:
    source.limits.check("megabytes", len(source.data) / 1e6)
    if source.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RefusalError("file.old_excel")
    if source.is_workbook:
        # It is slow to import, and seldom needed. The static site's Python has no lazy imports.
        from iforest_lab.tables.workbook import read_sheets  # noqa: PLC0415

        return (yield from read_sheets(source))
    try:
        return [(yield from read_delimited(source))]
    except RefusalError as refusal:
        if refusal.notice.key == "file.binary":  # Another encoding may settle it.
            raise ReadingError(refusal, Preview(source)) from refusal
        raise


def _read_sheet(lines: Lines, source: Source, preview: Preview, least_rows: int) -> Steps[Table]:
    grid = yield from part(read_grid(lines, source, preview), 0, 0.6)
    for counts in grid.shape_counts:
        for shape in numerals.shapes(list(source.missing)):
            if not numerals.form(shape):
                counts[""] += counts.pop(shape, 0)
    if not source.verbatim:
        kinds = list(map(kind_by_shape, grid.shape_counts))
        rows = yield from part(summary_rows(grid, kinds), 0.6, 0.6)
        grid.remove([row for row in rows if grid.lines[row] not in source.keep_lines])
    if len(grid.lines) < least_rows:
        raise RefusalError("file.few_rows" if len(grid.lines) else "file.no_rows")

    columns, decimal = yield from part(_columns(grid, lines, source), 0.6, 1)
    columns = _with_meanings(columns, lines, source)
    if all(column.numbers is None or column.kind == "text" for column in columns):
        raise RefusalError("file.unsaved" if lines.tally.unsaved_formulas else "file.no_numbers")
    return Table(
        source,
        columns,
        grid.lines,
        list(dict.fromkeys(text for _, text in sorted(grid.set_aside.items()))),
        np.flatnonzero(np.isin(grid.lines, list(grid.too_long))).tolist(),
        lines.separator,
        decimal,
        preview,
        lines.tally.hidden_rows,
        lines.tally.unsaved_formulas,
    )


def _columns(grid: Grid, lines: Lines, source: Source) -> Steps[tuple[list[Column], str]]:
    """With the file's decimal mark."""
    header = grid.header + [""] * (len(grid.columns) - len(grid.header))
    names = unique([" ".join(h.split()) or f"column {j}" for j, h in enumerate(header, 1)], [])
    kinds = list(map(kind_by_shape, grid.shape_counts))
    votes = [
        numerals.mark_votes(counts) if kind == "number" else Counter()
        for counts, kind in zip(grid.shape_counts, kinds, strict=True)
    ]
    in_file: Counter[str] = sum(votes, Counter())

    columns = []
    for j, (name, cells, counts) in enumerate(
        zip(names, grid.columns, grid.shape_counts, strict=True)
    ):
        column = Column(name, kinds[j], cells)
        if kinds[j] == "number":
            mark = source.decimal
            if mark == "auto":
                mark = _mark(name, cells, counts, votes[j] or in_file, lines.separator)
            share = j / len(names), (j + 1) / len(names)
            column = yield from part(read_numbers(name, cells, counts, mark), *share)
        if set(RESULTS) <= set(names) and name in (*RESULTS, *FURTHER_RESULTS):
            column = replace(column, kind="result")
        columns.append(replace(column, is_declared_category=j in source.categories))
    usual = max(("point", "comma"), key=in_file.__getitem__)
    return columns, usual if source.decimal == "auto" else source.decimal


def _mark(name: str, cells: Texts, counts: Counter[str], votes: Counter[str], sep: str) -> str:
    """The decimal mark for cells such as 1,234, as the rest of the column or file has it."""
    doubts = [shape for shape in counts if (form := numerals.form(shape)) and form.in_doubt]
    if votes and votes.most_common(1)[0][1] > 0.9 * votes.total():
        return votes.most_common(1)[0][0]
    # Those who write a decimal comma do not separate cells with one, so a quoted "1,234" is 1234.
    if not doubts or (sep == "comma" and not votes["comma"]):
        return "point"
    row = indexOf(chain.from_iterable(map(numerals.shapes_in, cells.blocks)), doubts[0])
    raise RefusalError("file.decimal", column=name, row=row + 1, cell=cells[row])


def _with_meanings(columns: list[Column], lines: Lines, source: Source) -> list[Column]:
    """Durations, true and false, codes for a missing value, and a ledger's blanks."""
    for j, column in enumerate(columns):
        if column.numbers is not None and source.missing:
            codes = numerals.read(list(source.missing), "point", column.unit).tolist()
            codes += column.numbers[column.cells.among(source.missing)].tolist()
            columns[j] = gaps.with_gaps(column, codes)
    if source.verbatim or source.version == 1:
        return columns
    columns = [
        as_duration(column, j in lines.tally.durations) if column.numbers is None else column
        for j, column in enumerate(columns)
    ]
    columns = list(map(with_truth_values, columns))
    if source.missing_codes == "no":
        return columns
    return gaps.without_codes(gaps.with_blanks_as_zero(columns))

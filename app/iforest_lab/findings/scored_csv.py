"""The scored table as CSV."""

import re
from collections.abc import Callable

from iforest.utils.progress import Steps
from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.results import result_blocks
from iforest_lab.tables import numerals
from iforest_lab.tables.column import Column
from iforest_lab.tables.table import RESULTS, unique
from iforest_lab.tables.texts import BETWEEN

_CELLS_AT_ONCE = 10_000
_WITH_POINT = re.compile(r"-?\d+\.\d+(e[-+]?\d+)?%?")
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠−–")


def write_csv(
    findings: Findings, write: Callable[[bytes], object], for_excel: bool, local_mark: str = "."
) -> Steps[None]:
    """Every row in its own order, with its cells as they were written.

    Excel needs a byte-order mark to read UTF-8, and semicolons wherever it writes them itself.
    A workbook does not tell where that is, so `local_mark` is the user's decimal mark.
    """
    table = findings.ranking.table
    source = table.source
    has_no_mark = source.is_workbook or source.verbatim
    needs_commas = for_excel and has_no_mark and (local_mark == "," or source.decimal == "comma")
    separator = ";" if needs_commas or (for_excel and table.separator == "semicolon") else ","
    mark = "," if needs_commas or (separator == ";" and table.decimal == "comma") else "."

    def cells_of(column: Column, rows: slice) -> list[str]:
        cells = column.cells[rows]
        if not needs_commas or column.numbers is None:
            return cells
        return [cell.replace(".", ",") if _WITH_POINT.fullmatch(cell) else cell for cell in cells]

    def put(columns: list[list[str]]) -> None:
        ready = (_as_fields(cells, separator) for cells in columns)
        write(("\r\n".join(map(separator.join, zip(*ready, strict=True))) + "\r\n").encode())

    write("\ufeff".encode() if for_excel else b"")
    added = RESULTS + ["episode"] * bool(findings.timeline)
    put([[name] for name in [*unique([c.name for c in table.columns], added), *added]])
    for rows, results in result_blocks(findings, max(_CELLS_AT_ONCE // len(table.columns), 50)):
        scores = "%.6f " * len(results["rank"]) % tuple(results["anomaly_score"])
        results["anomaly_score"] = scores.replace(".", mark).split()
        results["rank"] = list(map(str, results["rank"]))
        results["episode"] = [str(number or "") for number in results.get("episode", ())]
        put([*(cells_of(c, rows) for c in table.columns), *map(results.__getitem__, added)])
        yield rows.stop / len(table)


def _as_fields(cells: list[str], separator: str) -> list[str]:
    """One look at a whole column spares most the work, which `csv.writer` does for every cell."""
    block = BETWEEN + BETWEEN.join(cells)
    if any(start in block and BETWEEN + start in block for start in _FORMULA_STARTS):
        cells = _inert(cells)
    special = f'{separator}"\r\n'
    if not any(mark in block for mark in special):
        return cells
    needs_quotes = re.compile(f"[{special}]").search
    return [f'"{cell.replace('"', '""')}"' if needs_quotes(cell) else cell for cell in cells]


def _inert(cells: list[str]) -> list[str]:
    """An apostrophe keeps a spreadsheet from running text as a formula. Numbers need none."""
    shapes = numerals.shapes(cells)
    risky = {
        shape
        for shape in set(shapes)
        if shape.startswith(_FORMULA_STARTS) and shape != "-" and not numerals.form(shape)
    }
    if not risky:
        return cells
    return [
        "'" + cell if shape in risky else cell for cell, shape in zip(cells, shapes, strict=True)
    ]

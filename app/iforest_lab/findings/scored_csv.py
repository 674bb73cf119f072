"""The scored table as CSV."""

import csv
import io
from collections.abc import Callable

from iforest.utils.progress import Steps
from iforest_lab.findings.analysis import Findings
from iforest_lab.messages import plain
from iforest_lab.tables import numerals
from iforest_lab.tables.grid import CELLS_AT_ONCE
from iforest_lab.tables.table import RESULTS, unique

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def write_csv(findings: Findings, write: Callable[[bytes], object], for_excel: bool) -> Steps[None]:
    """Every row in its own order, with its cells as they were written.

    Excel needs a byte-order mark to read UTF-8, and semicolons wherever it writes them itself.
    """
    ranking, table = findings.ranking, findings.ranking.table
    separator = ";" if for_excel and table.separator == "semicolon" else ","
    mark = "," if separator == ";" and table.decimal == "comma" else "."

    def put(columns: list[list[str]]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(zip(*map(_inert, columns), strict=True))
        write(text.getvalue().encode())

    write("\ufeff".encode() if for_excel else b"")
    put([[name] for name in [*unique([c.name for c in table.columns], RESULTS), *RESULTS]])
    start, step = 0, max(CELLS_AT_ONCE // len(table.columns), 1)
    while start < len(table):
        # Explaining a row takes a hundred times as long as writing it.
        flagged = findings.flagged[start : start + step].nonzero()[0] + start
        stop = int(flagged[500]) if len(flagged) > 500 else min(start + step, len(table))
        rows = slice(start, stop)
        reasons, notes = [""] * (stop - start), [""] * (stop - start)
        for explanation in findings.explanations(flagged[:500]):
            reasons[explanation.row - start] = plain(explanation.sentence)
        for row in ranking.noted[rows].nonzero()[0].tolist():
            notes[row] = plain(findings.note(start + row))
        scores = [f"{score:.6f}".replace(".", mark) for score in ranking.scores[rows].tolist()]
        ranks = list(map(str, ranking.ranks[rows].tolist()))
        put([*(c.cells[rows].tolist() for c in table.columns), scores, ranks, reasons, notes])
        start = stop
        yield start / len(table)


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

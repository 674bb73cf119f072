"""What to call each row."""

from functools import cached_property
from itertools import islice

import numpy as np

from iforest.utils.arrays import Ints
from iforest_lab.messages import plain, say
from iforest_lab.tables.column import Column
from iforest_lab.tables.table import Table

_LONGEST = 120


def usual_names(table: Table) -> tuple[int, ...]:
    """One column that tells the rows apart if there is one, or else up to three that help to."""
    columns = table.columns
    by_role = {
        role: [
            j for j, column in enumerate(columns) if column.role == role and column.kind != "result"
        ]
        for role in ("code", "name", "time", "category")
    }
    telling = sorted(by_role["code"] + by_role["name"]) + by_role["time"]
    for j in sorted(telling, key=lambda j: _only_counts(columns[j])):
        if columns[j].seldom_repeats and (
            len(table) > 2 or columns[j].role != "name" or _has_digit(columns[j])
        ):
            return (j,)
    varied = [j for j in by_role["category"] if len(set(columns[j].cells[:1000])) > 2]
    return tuple(sorted(j for j in telling if len(table) > 2)[:3] or varied[:2])


def _only_counts(column: Column) -> bool:
    """What pandas and R write before each row is often no more than its former place."""
    is_numbering = column.name in ("rownames", "column 1") and column.cells[0] in ("0", "1")
    return is_numbering or column.name == "index"


def _has_digit(column: Column) -> bool:
    """Among one or two rows any text is unique, so only this tells a name from a category."""
    return any(map(str.isdigit, column.cells[0]))


class RowNames:
    """A name that several rows share is followed by the row's number."""

    def __init__(self, table: Table, columns: tuple[int, ...]) -> None:
        self._table, self._cells = table, [table.columns[j].cells for j in columns]

    def __getitem__(self, row: int) -> str:
        cells = self._cells_of(row)
        name = " · ".join(cell for cell in cells if cell not in ("", "NaN"))
        if not name:
            return plain(say("summary.row", row=row + 1))
        if len(name) <= _LONGEST and not self._is_repeated(cells):
            return name
        return plain(say("summary.named_row", name=_shortened(name), row=row + 1))

    def find(self, text: str) -> list[int]:
        """The rows whose name holds every word of this text, in any case."""
        names, rows = self._folded, list(range(len(self._table)))
        for word in text.casefold().split():
            rows = [row for row in rows if word in names[row]]
        return rows

    def _is_repeated(self, cells: tuple[str, ...]) -> bool:
        hashes, rows = self.by_hash
        alike = rows[hashes.searchsorted(hash(cells)) : hashes.searchsorted(hash(cells), "right")]
        same = (row for row in alike if self._cells_of(row) == cells)
        return len(alike) > 1 and len(list(islice(same, 2))) > 1

    def _cells_of(self, row: int) -> tuple[str, ...]:
        return tuple(column[row] for column in self._cells)

    @cached_property
    def by_hash(self) -> tuple[Ints, Ints]:
        """The names' hashes in ascending order, and their rows. A set would be ten times larger."""
        hashes = np.fromiter(map(hash, zip(*self._cells, strict=True)), np.intp)
        rows = hashes.argsort()
        return hashes[rows], rows

    @cached_property
    def _folded(self) -> list[str]:
        if not self._cells:
            pattern = plain(say("summary.row", row="{}")).casefold()
            return [pattern.format(row + 1) for row in range(len(self._table))]
        return [" · ".join(cells).casefold() for cells in zip(*self._cells, strict=True)]


def _shortened(name: str) -> str:
    """Long names tend to differ at the end, so it is the middle that goes."""
    half = _LONGEST // 2
    return name if len(name) <= _LONGEST else f"{name[:half]}…{name[-half:]}"

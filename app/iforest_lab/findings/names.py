"""What to call each row."""

from collections import Counter
from functools import cached_property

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
    # A pandas index is often no more than the rows' former places.
    telling = sorted(by_role["code"] + by_role["name"]) + by_role["time"]
    for j in sorted(telling, key=lambda j: columns[j].name == "index"):
        if columns[j].seldom_repeats and (
            len(table) > 2 or columns[j].role != "name" or _has_digit(columns[j])
        ):
            return (j,)
    varied = [j for j in by_role["category"] if len(set(columns[j].cells[:1000].tolist())) > 2]
    return tuple(sorted(j for j in telling if len(table) > 2)[:3] or varied[:2])


def _has_digit(column: Column) -> bool:
    """Among one or two rows any text is unique, so only this tells a name from a category."""
    return any(map(str.isdigit, column.cells[0]))


class RowNames:
    """A name that several rows share is followed by the row's number."""

    def __init__(self, table: Table, columns: tuple[int, ...]) -> None:
        self._table, self._cells = table, [table.columns[j].cells for j in columns]

    def __getitem__(self, row: int) -> str:
        cells = tuple(column[row] for column in self._cells)
        name = " · ".join(cell for cell in cells if cell not in ("", "NaN"))
        if not name:
            return plain(say("summary.row", row=row + 1))
        if len(name) <= _LONGEST and cells not in self._repeated:
            return name
        return plain(say("summary.named_row", name=_shortened(name), row=row + 1))

    def find(self, text: str) -> list[int]:
        """The rows whose name holds every word of this text, in any case."""
        words = text.casefold().split()
        return [row for row, name in enumerate(self._folded) if all(w in name for w in words)]

    @cached_property
    def _repeated(self) -> set[tuple[str, ...]]:
        counts = Counter(zip(*(column.tolist() for column in self._cells), strict=True))
        return {cells for cells, count in counts.items() if count > 1}

    @cached_property
    def _folded(self) -> list[str]:
        if not self._cells:
            pattern = plain(say("summary.row", row="{}")).casefold()
            return [pattern.format(row + 1) for row in range(len(self._table))]
        rows = zip(*(column.tolist() for column in self._cells), strict=True)
        return [" · ".join(cells).casefold() for cells in rows]


def _shortened(name: str) -> str:
    """Long names tend to differ at the end, so it is the middle that goes."""
    half = _LONGEST // 2
    return name if len(name) <= _LONGEST else f"{name[:half]}…{name[-half:]}"

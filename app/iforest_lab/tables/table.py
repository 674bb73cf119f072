"""A table as it was read: each column's cells, its numbers, and whether it is worth scoring."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from iforest.utils.arrays import Floats, Ints
from iforest.utils.progress import Steps, part
from iforest_lab.messages import RefusalError
from iforest_lab.tables import numerals, parquet
from iforest_lab.tables.frames import as_source
from iforest_lab.tables.grid import CELLS_AT_ONCE, Grid, Texts, read_grid
from iforest_lab.tables.lines import Lines, lines_of
from iforest_lab.tables.roles import usual_role, words_of
from iforest_lab.tables.source import Source

RESULTS = ["anomaly_score", "rank", "reason", "note"]  # the columns that scoring adds
FURTHER_RESULTS = ["flagged", "main_column", "episode"]  # and those that it adds in some outputs
_NO_TABLE_HERE = "file.empty", "file.no_rows", "file.few_rows", "file.no_numbers"
_CODE_WORDS = {
    "id",
    "uuid",
    "code",
    "key",
    "zip",
    "postcode",
    "phone",
    "sku",
    "شناسه",
    "کد",
    "معرف",
}
_SERIAL_WORDS = {"no", "nr", "num", "number", "ref", "index", "row", "#", "رقم"}
_DATE_WORDS = {"date", "datum", "timestamp", "datetime", "تاریخ", "تاريخ", "التاريخ"}


@dataclass(frozen=True, eq=False)
class Column:
    """Its kind is what its cells look like: number, identifier, date, text, constant, empty or
    result. Its role is what it is for: see `roles`.
    """

    name: str
    kind: str
    cells: Texts
    numbers: Floats | None = None  # NaN where a cell holds none
    unit: numerals.Unit = numerals.Unit()  # noqa: RUF009
    is_declared_category: bool = False

    @cached_property
    def role(self) -> str:
        if self.is_declared_category and self._role_by_looks != "label":
            return "category"
        return self._role_by_looks

    @property
    def _role_by_looks(self) -> str:
        return usual_role(self.name, self.kind, self.cells, self.numbers, any(self.unit))

    @cached_property
    def seldom_repeats(self) -> bool:
        """Judged by its first rows and by rows from all over, as either alone can mislead."""
        samples = self.cells[:1000].tolist(), self.cells[:: len(self.cells) // 20_000 + 1].tolist()
        return all(len(set(some)) > 0.9 * len(some) for some in samples)

    @cached_property
    def keys(self) -> list[Hashable]:
        """What each cell counts as in a category: 1.0 is 1, and case is ignored. None is a gap."""
        cells = self.cells.tolist()
        key: dict[str, Hashable] = {
            cell: None if cell.lower() in numerals.MISSING else _folded(cell) for cell in set(cells)
        }
        for cell in key:
            if whole := re.fullmatch(r"(\d+)\.0+", cell):
                key[cell] = whole[1]
        return list(map(key.__getitem__, cells))

    @cached_property
    def frequencies(self) -> Ints:
        """How many rows share each row's text, in any case."""
        cells = list(map(_folded, self.cells.tolist()))
        return np.fromiter(map(Counter(cells).__getitem__, cells), np.intp, len(cells))


@dataclass(frozen=True, eq=False)
class Table:
    """No row of the file is missing from it."""

    source: Source
    columns: list[Column]
    set_aside: list[str]
    too_long: list[int]
    separator: str
    decimal: str
    sheet: str
    sheets: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def usual_scored(self) -> tuple[int, ...]:
        """The columns that are scored unless the user says otherwise."""
        quantities = [j for j, column in enumerate(self.columns) if column.role == "quantity"]
        numbers, constants = (
            tuple(j for j in quantities if self.columns[j].kind == kind)
            for kind in ("number", "constant")
        )
        return numbers or constants

    @cached_property
    def too_long_set(self) -> set[int]:
        return set(self.too_long)

    def place_of(self, name: str) -> int | None:
        """Of the column with this name, or else with this name in another case."""
        return self._places.get(name, self._places.get(_folded(name)))

    @cached_property
    def _places(self) -> dict[str, int]:
        exact = {column.name: j for j, column in enumerate(self.columns)}
        return {_folded(name): j for name, j in exact.items()} | exact


def read_table(source: Source, least_rows: int = 2) -> Steps[Table]:
    """The table in a file: in a workbook, that of the first sheet which has one."""
    if source.data.startswith(parquet.MAGIC) and source.data.endswith(parquet.MAGIC):
        as_text = as_source(parquet.read_parquet(source))
        table = yield from read_table(as_text, least_rows)
        return replace(table, source=replace(source, verbatim=True))
    refusals = []
    for lines in lines_of(source):
        try:
            grid = yield from part(read_grid(lines, source, least_rows), 0, 0.6)
            return (yield from part(_interpret(grid, lines, source), 0.6, 1))
        except RefusalError as refusal:
            if refusal.notice.key not in _NO_TABLE_HERE:
                raise
            refusals.append(refusal)
    raise refusals[0] if refusals else RefusalError("file.empty")


def unique(names: list[str], taken: list[str]) -> list[str]:
    """The second "amount" becomes "amount (2)"."""
    seen, result = set(taken), []
    for name in names:
        tries = (f"{name} ({n})" if n > 1 else name for n in range(1, len(seen) + 2))
        result.append(next(candidate for candidate in tries if candidate not in seen))
        seen.add(result[-1])
    return result


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _interpret(grid: Grid, lines: Lines, source: Source) -> Steps[Table]:
    header = grid.header + [""] * (len(grid.columns) - len(grid.header))
    names = unique([" ".join(h.split()) or f"column {j}" for j, h in enumerate(header, 1)], [])
    kinds = [_kind_by_shape(counts) for counts in grid.shape_counts]
    votes = [
        numerals.mark_votes(counts) if kind == "number" else Counter()
        for counts, kind in zip(grid.shape_counts, kinds, strict=True)
    ]
    in_file: Counter[str] = sum(votes, Counter())

    columns, added = [], [*RESULTS, *FURTHER_RESULTS]
    for j, (name, cells, counts) in enumerate(
        zip(names, grid.columns, grid.shape_counts, strict=True)
    ):
        if kinds[j] == "number":
            mark = source.decimal
            if mark == "auto":
                mark = _mark(name, cells, counts, votes[j] or in_file, lines.separator)
            unit = numerals.main_unit(counts)
            share = j / len(names), (j + 1) / len(names)
            numbers = yield from part(_numbers(cells, counts, mark, unit), *share)
            columns.append(
                Column(name, _kind_by_value(name, numbers, counts), cells, numbers, unit)
            )
        else:
            columns.append(Column(name, kinds[j], cells))
        if set(RESULTS) <= set(names) and name in added:
            columns[j] = replace(columns[j], kind="result")
        if j in source.categories:
            columns[j] = replace(columns[j], is_declared_category=True)

    decimal = max(("point", "comma"), key=in_file.__getitem__)
    decimal = decimal if source.decimal == "auto" else source.decimal
    found = grid.set_aside, grid.too_long, lines.separator, decimal, lines.sheet, lines.sheets
    table = Table(source, columns, *found)
    if not any(column.numbers is not None for column in columns):
        raise RefusalError("file.no_numbers")
    return table


def _kind_by_shape(counts: Counter[str]) -> str:
    kinds: Counter[str] = Counter()
    unit = "".join(numerals.main_unit(counts))
    for shape, count in counts.items():
        if (form := numerals.form(shape)) and "".join(form.unit) in ("", unit):
            kinds["number"] += count
        elif shape.lower() not in numerals.MISSING:
            kinds["date" if numerals.is_date(shape) else "text"] += count
    return max(("number", "date", "text"), key=kinds.__getitem__) if kinds else "empty"


def _mark(name: str, cells: Texts, counts: Counter[str], votes: Counter[str], sep: str) -> str:
    """The decimal mark for cells such as 1,234, as the rest of the column or file has it."""
    doubts = [shape for shape in counts if (form := numerals.form(shape)) and form.in_doubt]
    if votes and votes.most_common(1)[0][1] > 0.9 * votes.total():
        return votes.most_common(1)[0][0]
    if not doubts or (sep == "comma" and not any("," in shape for shape in doubts)):
        return "point"
    row = numerals.shapes(cells.tolist()).index(doubts[0])
    raise RefusalError("file.decimal", column=name, row=row + 1, cell=cells[row])


def _numbers(cells: Texts, counts: Counter[str], mark: str, unit: numerals.Unit) -> Steps[Floats]:
    plain = mark == "point" and len(counts) < 5000 and all(map(numerals.is_plain, +counts))
    numbers = np.empty(len(cells))
    for start in range(0, len(cells), CELLS_AT_ONCE):
        some = cells[start : start + CELLS_AT_ONCE].tolist()
        quick = plain and "".join(some).isascii()
        read = [*map(float, some)] if quick else numerals.read(some, mark, unit)
        numbers[start : start + len(some)] = read
        yield start / len(cells)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def _kind_by_value(name: str, numbers: Floats, counts: Counter[str]) -> str:
    values = np.sort(numbers[~np.isnan(numbers)])
    if len(values) < 2:
        return "empty"
    if values[0] == values[-1]:
        return "constant"
    words = words_of(name)
    if words[-1] in _DATE_WORDS or words[0] in _DATE_WORDS:
        return "date" if values[0] > 10_000 else "number"
    if (values != values.round()).any():
        return "number"
    if values[0] >= 19000101 and values[-1] <= 21001231 and _are_days(values):
        return "date"
    distinct = (values[1:] != values[:-1]).mean() > 0.9
    serial = distinct and len(values) >= 8 and values[-1] < values[0] + 1.25 * len(values)
    padded = any(re.fullmatch(r"09+", shape) for shape in counts if len(shape) > 3)
    named = (
        words[-1] in _CODE_WORDS or words[0] == "id" or (distinct and words[-1] in _SERIAL_WORDS)
    )
    return "identifier" if serial or padded or named else "number"


def _are_days(values: Floats) -> bool:
    month, day = np.divmod(values % 10_000, 100)
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())

"""One column as it was read: its cells, its numbers, and what it looks like."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.progress import Steps
from iforest_lab.messages import plain, say
from iforest_lab.tables import numerals
from iforest_lab.tables.roles import usual_role, words_of
from iforest_lab.tables.source import in_own_direction
from iforest_lab.tables.store import MOST_SHAPES
from iforest_lab.tables.texts import BETWEEN, Texts, numbered
from iforest_lab.tables.times import Times, read_dates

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
_DURATION_WORDS = {"duration", "elapsed", "dauer", "pace", "lap"}
_WHOLE = re.compile(r"(\d+)\.0+")
_DURATION = re.compile(r"(-?)(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?")


class Keys(NamedTuple):
    """What each cell counts as in a category: 1.0 is 1, and case is ignored. None is a gap."""

    distinct: list[str | None]  # as they first appear
    of_rows: Ints  # each row's place among those

    @property
    def counts(self) -> dict[str | None, int]:
        return dict(zip(self.distinct, np.bincount(self.of_rows).tolist(), strict=True))

    def each(self, of_key: Callable[[str | None], object]) -> NDArray[Any]:
        """For each row, what this gives for its key."""
        values: NDArray[Any] = np.array([of_key(key) for key in self.distinct])[self.of_rows]
        return values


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
    codes: tuple[float, ...] = ()  # numbers in it that were taken to mean "missing"
    is_code: Bools | None = None  # the rows that hold one of those
    is_made_up: bool = False  # whether it is one of the lab's own, whose name is translated

    @property
    def shown_name(self) -> str:
        """What sentences and pictures call it. Code and files know it by its name."""
        return plain(say(f"made_up_columns.{self.name}")) if self.is_made_up else self.name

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
        samples = self.cells[:1000], self.cells[:: len(self.cells) // 20_000 + 1]
        return all(len(set(some)) > 0.9 * len(some) for some in samples)

    @cached_property
    def keys(self) -> Keys:
        cells, of_rows = numbered(self.cells)
        keys, of_cells = numbered(map(_key, cells))
        return Keys(keys, of_cells[of_rows])

    @cached_property
    def times(self) -> Times:
        are_days = self.kind == "date" and len(self.cells[0]) == 8  # as in 20260331
        if self.numbers is not None and not are_days and not np.isnan(self.numbers).all():
            return Times(self.numbers.clip(-1e300, 1e300), are_dates=False)
        return read_dates(self.name, self.cells)

    @cached_property
    def frequencies(self) -> Ints:
        """How many rows share each row's text, in any case."""
        _, of_rows = numbered(map(folded, self.cells))
        return np.bincount(of_rows)[of_rows]


def _key(cell: str) -> str | None:
    if whole := _WHOLE.fullmatch(cell):
        return whole[1]
    return None if cell.lower() in numerals.MISSING else folded(cell)


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", in_own_direction(text)).casefold()


def kind_by_shape(counts: Counter[str]) -> str:
    kinds: Counter[str] = Counter()
    unit = numerals.main_unit(counts)
    for shape, count in counts.items():
        if numerals.sign_in(numerals.form(shape), unit):
            kinds["number"] += count
        elif shape.lower() not in numerals.MISSING:
            kinds["date" if numerals.is_date(shape) else "text"] += count
    return max(("number", "date", "text"), key=kinds.__getitem__) if kinds else "empty"


def numbers_in(cells: Texts, counts: Counter[str], mark: str) -> Steps[Floats]:
    """NaN where a cell holds no finite number in the column's unit."""
    unit, numbers, done = numerals.main_unit(counts), np.empty(len(cells)), 0
    odd = {shape for shape in +counts if not numerals.is_plain(shape)}
    is_plain = mark == "point" and len(counts) < MOST_SHAPES and not any(map(numerals.form, odd))
    for block in cells.blocks:
        if is_plain and block.isascii():
            read = numerals.read_plain(block, has_gaps=bool(odd))
        else:
            read = numerals.read(block.split(BETWEEN), mark, unit)
        numbers[done : done + len(read)] = read
        yield (done := done + len(read)) / len(cells)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def read_numbers(name: str, cells: Texts, counts: Counter[str], mark: str) -> Steps[Column]:
    numbers = yield from numbers_in(cells, counts, mark)
    kind = _kind_by_value(name, numbers, counts)
    return Column(name, kind, cells, numbers, numerals.main_unit(counts))


def as_duration(column: Column, is_formatted_so: bool) -> Column:
    """26:30:00 is a length of time, but 14:05 is a time of day unless something says not."""
    first = [cell for cell in column.cells[:2000] if cell.lower() not in numerals.MISSING]
    clocks = list(filter(None, map(_DURATION.fullmatch, first)))
    is_named_so = _DURATION_WORDS.intersection(words_of(column.name))
    passes_a_day = any(len(clock[2]) > 2 or int(clock[2]) > 24 for clock in clocks)
    if 2 * len(clocks) <= len(first) or not (is_formatted_so or is_named_so or passes_a_day):
        return column

    def length(cell: str) -> float:
        if not (clock := _DURATION.fullmatch(cell)):
            return np.nan
        sign, whole, sixtieths, rest = clock.groups("0")
        return (-1 if sign else 1) * (float(whole) + float(sixtieths) / 60 + float(rest) / 3600)

    lengths = np.fromiter(map(length, column.cells), float)
    # With two parts it could be hours or minutes, so it gets no unit.
    unit = numerals.Unit("", "h" if clocks[0][4] else "")
    return Column(
        column.name, "number", column.cells, np.where(np.isinf(lengths), np.nan, lengths), unit
    )


def with_truth_values(column: Column) -> Column:
    """True and false stay a category, but a model that was fitted on them takes 1 and 0."""
    truths: dict[str | None, float] = {"true": 1.0, "false": 0.0, None: np.nan}
    if column.kind != "text" or column.cells[0].lower() not in ("true", "false", ""):
        return column
    if not truths.keys() >= set(column.keys.distinct):
        return column
    return replace(column, numbers=column.keys.each(truths.__getitem__))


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

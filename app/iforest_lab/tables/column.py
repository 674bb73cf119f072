"""One column as it was read: its cells, its numbers, and what it looks like."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.progress import Steps
from iforest_lab.messages import plain, say
from iforest_lab.tables import numerals
from iforest_lab.tables.grid import CELLS_AT_ONCE, Texts
from iforest_lab.tables.roles import usual_role, words_of
from iforest_lab.tables.source import in_own_direction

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
_DURATION = re.compile(r"(-?)(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?")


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
        samples = self.cells[:1000].tolist(), self.cells[:: len(self.cells) // 20_000 + 1].tolist()
        return all(len(set(some)) > 0.9 * len(some) for some in samples)

    @cached_property
    def keys(self) -> list[Hashable]:
        """What each cell counts as in a category: 1.0 is 1, and case is ignored. None is a gap."""
        cells = self.cells.tolist()
        key: dict[str, Hashable] = {
            cell: None if cell.lower() in numerals.MISSING else folded(cell) for cell in set(cells)
        }
        for cell in key:
            if whole := re.fullmatch(r"(\d+)\.0+", cell):
                key[cell] = whole[1]
        return list(map(key.__getitem__, cells))

    @cached_property
    def frequencies(self) -> Ints:
        """How many rows share each row's text, in any case."""
        cells = list(map(folded, self.cells.tolist()))
        return np.fromiter(map(Counter(cells).__getitem__, cells), np.intp, len(cells))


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


def read_numbers(name: str, cells: Texts, counts: Counter[str], mark: str) -> Steps[Column]:
    unit = numerals.main_unit(counts)
    plain = mark == "point" and len(counts) < 5000 and all(map(numerals.is_plain, +counts))
    numbers = np.empty(len(cells))
    for start in range(0, len(cells), CELLS_AT_ONCE):
        some = cells[start : start + CELLS_AT_ONCE].tolist()
        quick = plain and "".join(some).isascii()
        read = [*map(float, some)] if quick else numerals.read(some, mark, unit)
        numbers[start : start + len(some)] = read
        yield start / len(cells)
    numbers[np.isinf(numbers)] = np.nan
    return Column(name, _kind_by_value(name, numbers, counts), cells, numbers, unit)


def as_duration(column: Column, is_formatted_so: bool) -> Column:
    """26:30:00 is a length of time, but 14:05 is a time of day unless something says not."""
    first = [cell for cell in column.cells[:2000].tolist() if cell.lower() not in numerals.MISSING]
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

    lengths = np.array(list(map(length, column.cells.tolist())))
    # With two parts it could be hours or minutes, so it gets no unit.
    unit = numerals.Unit("", "h" if clocks[0][4] else "")
    return Column(
        column.name, "number", column.cells, np.where(np.isinf(lengths), np.nan, lengths), unit
    )


def with_truth_values(column: Column) -> Column:
    """True and false stay a category, but a model that was fitted on them takes 1 and 0."""
    truths: dict[Hashable, float] = {"true": 1.0, "false": 0.0, None: np.nan}
    if column.kind != "text" or column.cells[0].lower() not in ("true", "false", ""):
        return column
    if not truths.keys() >= set(column.keys):
        return column
    return replace(column, numbers=np.array([truths[key] for key in column.keys]))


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

"""A column of dates or times as numbers, so that rows can be put in order."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.messages import RefusalError, trimmed
from iforest_lab.tables.numerals import MISSING
from iforest_lab.tables.texts import Texts, numbered

_EPOCH = datetime(1970, 1, 1)
_DAY_OR_MONTH_FIRST = [
    f"{first}{mark}{second}{mark}{year}"
    for mark, year in product("/-", ("%Y", "%y"))
    for first, second in (("%d", "%m"), ("%m", "%d"))
]
_DATES = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%d.%m.%Y", "%d.%m.%y", *_DAY_OR_MONTH_FIRST),
    *(
        form.replace("%b", month)
        for form in ("%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%b %d %Y", "%b %Y", "%b-%y")
        for month in ("%b", "%B")
    ),
    " ",  # a time of day alone
]
_QUARTER = re.compile(r"(\d{4})[- ]?Q([1-4])")
_CLOCKS = "", "%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p"
_TICKS = (600, "%H:%M:%S"), (86_400, "%H:%M"), (4 * 86_400, "%m-%d %H:%M")  # by seconds spanned


class Times(NamedTuple):
    """NaN where a row has no time."""

    values: Floats  # seconds since 1970 for dates, or else the column's own numbers
    are_dates: bool

    def at(self, row: int) -> datetime | float:
        value = float(self.values[row])
        return _EPOCH + timedelta(seconds=value) if self.are_dates else value

    def show(self, value: float, span: float) -> str:
        """For an axis that is this long."""
        if not self.are_dates:
            return trimmed(value)
        form = next((form for longest, form in _TICKS if 0 < span < longest), "%Y-%m-%d")
        return (_EPOCH + timedelta(seconds=value)).strftime(form)


def read_dates(name: str, texts: Texts) -> Times:
    """One way of writing the date must fit the whole column. Time zones become UTC."""
    cells, of_rows = numbered(texts)
    is_time = np.fromiter((cell.lower() not in MISSING for cell in cells), bool)
    distinct = list(compress(cells, is_time))
    readings: list[Floats] = []
    unread = distinct[:1] or [""]
    for parse in _parsers(unread[0]):
        seconds = np.full(len(cells), np.nan)
        try:
            for place, cell in zip(np.flatnonzero(is_time), distinct, strict=True):
                seconds[place] = _seconds(parse(cell))
        except ValueError:
            unread.append(cell)
            continue
        readings.append(seconds[of_rows])
        if not (np.diff(readings[-1]) < 0).any():  # The file is in this order, which settles it.
            return Times(readings[-1], are_dates=True)
    if not readings:
        raise RefusalError("time.unreadable", name=name, cell=unread[-1][:40])
    if len({times.argsort(kind="stable").tobytes() for times in readings}) > 1:
        raise RefusalError("time.ambiguous", name=name, cell=distinct[0][:40])
    return Times(readings[0], are_dates=True)


def _parsers(example: str) -> Iterator[Callable[[str], datetime]]:
    """Those that can read this cell."""
    if _can_read(datetime.fromisoformat, example):
        yield datetime.fromisoformat
        return
    if _QUARTER.fullmatch(example):
        yield _start_of_quarter
    for date in _DATES:

        def parse(cell: str, date: str = date) -> datetime:
            # Spreadsheets leave out the seconds, or the whole time, when it is zero.
            clocks = [clock for clock in _CLOCKS if clock.count(":") == cell.count(":")]
            for clock in clocks:
                with suppress(ValueError):
                    return datetime.strptime(cell, f"{date} {clock}".strip())
            raise ValueError(cell)

        if example and _can_read(parse, example):
            yield parse


def _start_of_quarter(cell: str) -> datetime:
    if not (quarter := _QUARTER.fullmatch(cell)):
        raise ValueError(cell)
    return datetime(int(quarter[1]), 3 * int(quarter[2]) - 2, 1)


def _can_read(parse: Callable[[str], datetime], cell: str) -> bool:
    try:
        parse(cell)
    except ValueError:
        return False
    return True


def _seconds(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

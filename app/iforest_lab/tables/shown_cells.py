"""A workbook's values as Excel shows them. Each text reads back as the same value."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, cast
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils.datetime import from_excel
from openpyxl.xml.constants import ARC_STYLE

from iforest_lab.tables.source import in_own_direction

_LITERALS = re.compile(r'"[^"]*"|\\.|\[[^]]*]|[_*].')  # in a number format
_ESCAPED = re.compile("_x(00[0-9A-F]{2})_", re.IGNORECASE)


class Formats(dict[str, Callable[[str], str]]):
    """For each style, by its number in the XML: how a stored number is shown.

    Unless `as_shown`, only dates and durations are formatted. No digit is ever rounded away.
    """

    def __init__(self, archive: ZipFile, epoch: datetime, as_shown: bool) -> None:
        xml = archive.read(ARC_STYLE) if ARC_STYLE in archive.namelist() else b"<styleSheet/>"
        self._styles = cast(Any, Stylesheet).from_tree(fromstring(xml))  # Its stubs lack parts.
        self._epoch, self._as_shown = epoch, as_shown
        self.durations = set(map(str, self._styles.timedelta_formats))

    def __missing__(self, style: str) -> Callable[[str], str]:
        how: Callable[[str], str] = _number
        if int(style) in self._styles.date_formats:
            how = partial(_time, self._epoch, style in self.durations)
        elif int(style) and self._as_shown:
            pattern = _LITERALS.sub("", self._code(int(style)).partition(";")[0])
            if pattern.endswith("%"):
                how = partial(_percentage, pattern.partition(".")[2].count("0"))
            elif re.fullmatch("00+", pattern):
                how = partial(_padded, len(pattern))
        return self.setdefault(style, how)

    def _code(self, style: int) -> str:
        number = self._styles.cell_styles[style].numFmtId
        if number < BUILTIN_FORMATS_MAX_SIZE:
            return BUILTIN_FORMATS.get(number, "General")
        return str(self._styles.number_formats[number - BUILTIN_FORMATS_MAX_SIZE])


def shown_text(text: str) -> str:
    plain = _ESCAPED.sub(lambda code: chr(max(int(code[1], 16), 9)), text) if "_" in text else text
    return in_own_direction(plain).replace("\r\n", "\n")


def shown_time(time: object) -> str:
    if not isinstance(time, timedelta):
        return str(time).removesuffix(" 00:00:00")
    minutes, seconds = divmod(round(abs(time).total_seconds()), 60)
    return f"{'-' * (time.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _time(epoch: datetime, is_duration: bool, stored: str) -> str:
    days = float(stored)
    try:
        return shown_time(from_excel(days, epoch, timedelta=is_duration))
    except OverflowError, ValueError:
        return "#VALUE!"


def _number(stored: str) -> str:
    """With the fewest digits that give the same value: 78.6 for 78.599999999999994."""
    if "e" not in stored and "E" not in stored:
        if "." not in stored:
            return str(int(stored))
        if len(stored) < 17 and stored[0] > "0" and stored[-1] > "0":  # It has the fewest already.
            return _beyond_doubt(stored)
    return _beyond_doubt(repr(float(stored)))


def _percentage(least_decimals: int, stored: str) -> str:
    percent = (Decimal(f"{float(stored):.15g}") * 100).normalize()
    decimals = max(least_decimals, len(f"{percent:f}".partition(".")[2]))
    return _beyond_doubt(f"{percent:.{decimals}f}") + "%"


def _padded(length: int, stored: str) -> str:
    value = Decimal(stored)
    return (
        str(int(value)).zfill(length) if value >= 0 and float(value) % 1 == 0 else _number(stored)
    )


def _beyond_doubt(digits: str) -> str:
    """1.234 could be taken for a thousand and more; 1.2340 cannot."""
    return digits + "0" if digits[-4:-3] == "." else digits

"""From a file's bytes to lines of cells, for delimited text and for workbooks."""

import csv
import datetime
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from bs4.dammit import UnicodeDammit

from iforest_lab.messages import RefusalError
from iforest_lab.tables.limits import Limits
from iforest_lab.tables.numerals import kind_of_cell
from iforest_lab.tables.source import SEPARATORS, Source


class Lines(NamedTuple):
    """The lines of one sheet, read as they are asked for."""

    rows: Iterator[list[str]]
    length: int  # roughly, for showing progress
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()


def lines_of(source: Source) -> Iterator[Lines]:
    """Each sheet that might hold the table. A text file is one sheet."""
    source.limits.check("megabytes", len(source.data) / 1e6)
    if source.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RefusalError("file.old_excel")
    if source.data.startswith(b"PK\x03\x04"):
        yield from _sheets(source)
    elif source.data.startswith(b"\x1f\x8b"):
        yield _delimited(replace(source, data=_unzipped(source)))
    else:
        yield _delimited(source)


def _unzipped(source: Source) -> bytes:
    """No more is unpacked than it takes to see that the limit is passed."""
    try:
        with gzip.open(io.BytesIO(source.data)) as file:
            data = file.read(source.limits.megabytes * 10**6 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise RefusalError("file.gzip") from error
    source.limits.check("megabytes", len(data) / 1e6)
    return data


def _delimited(source: Source) -> Lines:
    # A byte-order mark decides, or else this order: guessing goes astray on files of mostly digits.
    tried = [source.encoding.replace("auto", "utf-8"), "cp1252", "latin-1"]
    text = UnicodeDammit(source.data, user_encodings=tried).unicode_markup if source.data else ""
    text = (text or "").rstrip("\0\x1a")
    if "\0" in text or re.search("[\x01-\x08]", text[:10_000]):
        raise RefusalError("file.binary")
    count = max(text.count("\n"), text.count("\r"))
    source.limits.check("lines", count)

    separator = source.separator
    if hint := re.match(r'"?sep=(.)"?\s*\n', text):  # Excel's own way to name it
        text = text[hint.end() :]
        if separator == "auto":
            separator = next((n for n, s in SEPARATORS.items() if s == hint[1]), separator)
    if separator == "auto":
        separator = _likeliest_separator(text[:500_000])
    return Lines(_rows(text, SEPARATORS[separator]), count, separator)


def _reader(text: str, separator: str) -> Any:
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    reader, line = _reader(text, separator), 0
    try:
        for row in reader:
            # A stray quote would swallow the rows after it in silence.
            if reader.line_num > line + 1 and any(_holds_rows(cell, separator) for cell in row):
                raise RefusalError("file.quote", line=line + 1)
            line = reader.line_num
            yield row
    except csv.Error as error:
        raise RefusalError("file.quote", line=line + 1) from error


def _holds_rows(cell: str, separator: str) -> bool:
    later = [line.split(separator) for line in cell.splitlines()[1:]]
    numeric = [len(row) > 2 and "number" in map(kind_of_cell, row[:50]) for row in later[:20]]
    return 2 * sum(numeric) > len(numeric)


def _likeliest_separator(start: str) -> str:
    """The one that splits most lines alike. A comma may be a decimal mark, so it wins no tie."""
    lines = [line for line in start.splitlines()[:200] if line.strip()]
    if len(lines) > 1 and "," not in lines[0] and {*map(kind_of_cell, lines[1:])} == {"number"}:
        return "semicolon"  # one column

    def agreement(name: str) -> float:
        try:
            widths = Counter(map(len, islice(_reader("\n".join(lines), SEPARATORS[name]), 200)))
        except csv.Error:
            return 0
        split = sum(n for width, n in widths.items() if width > 1) / max(widths.total(), 1)
        alike = max((n for width, n in widths.items() if width > 1), default=0) / max(len(lines), 1)
        return (split + alike) * {"comma": 0.8, "space": 0.3}.get(name, 1)

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best) > 0.5 else "comma"


def _sheets(source: Source) -> Iterator[Lines]:
    # It is slow to import, and seldom needed. The static site's Python has no lazy imports.
    import openpyxl  # noqa: PLC0415

    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            source.limits.check_unpacked(archive)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not used
            book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
    except RefusalError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise RefusalError("file.workbook") from error

    names = tuple(sheet.title for sheet in book.worksheets)
    if source.sheet and source.sheet not in names:
        raise RefusalError("file.sheet", sheet=source.sheet, sheets=", ".join(names))
    for sheet in book.worksheets:
        if sheet.title == source.sheet or (not source.sheet and sheet.sheet_state == "visible"):
            yield Lines(
                _sheet_rows(sheet, source.limits), sheet.max_row or 0, "", sheet.title, names
            )


def _sheet_rows(sheet: Any, limits: Limits) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    try:
        for count, row in enumerate(sheet.iter_rows(values_only=True), 1):
            limits.check("lines", count)
            yield list(map(cell_text, row))
    except RefusalError:
        raise
    except Exception as error:
        raise RefusalError("file.workbook") from error


def cell_text(value: object) -> str:
    """A typed value as text that reads back the same."""
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    text = "" if value is None else str(value)
    # 1.234 could be taken for a thousand and more; 1.2340 cannot.
    return text + "0" if isinstance(value, float) and text[-4:-3] == "." else text

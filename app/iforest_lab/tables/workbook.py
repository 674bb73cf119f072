"""From an xlsx workbook to lines of cells, as Excel shows them."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from iforest_lab.messages import RefusalError
from iforest_lab.tables.lines import Line, Lines
from iforest_lab.tables.source import Source, in_own_direction

# Strict Open XML differs from the usual kind in little but these names.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": (
        b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    ),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"[^>]*(?<!/)>')
# A formula whose result is the empty text has the type "str".
_UNSAVED = re.compile(
    rb'<c(?: (?!t="str")[^ >]+)*><f(?: [^>]*)?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_LITERALS = re.compile(r'"[^"]*"|\\.|\[[^]]*]|[_*].')  # in a number format
_ESCAPED = re.compile("_x(00[0-9A-F]{2})_", re.IGNORECASE)


def read_sheets(source: Source) -> Iterator[Lines]:
    """The sheet that was asked for, or else each visible one."""
    # It is slow to import, and seldom needed. The static site's Python has no lazy imports.
    import openpyxl  # noqa: PLC0415

    warnings.filterwarnings(
        "ignore", module="openpyxl"
    )  # They are of parts that are not used here.
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        source.limits.check_unpacked(archive)
        is_strict = any(name in archive.read("_rels/.rels") for name in _STRICT)
        file = _as_usual(archive) if is_strict else io.BytesIO(source.data)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    except RefusalError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise RefusalError("file.workbook") from error

    names = tuple(sheet.title for sheet in book.worksheets)
    if source.sheet and source.sheet not in names:
        raise RefusalError("file.sheet", sheet=source.sheet, sheets=", ".join(names))
    for sheet in book.worksheets:
        if sheet.title == source.sheet or (not source.sheet and sheet.sheet_state == "visible"):
            yield _lines_of(sheet, archive, source)._replace(sheets=names)


def _as_usual(strict: zipfile.ZipFile) -> io.BytesIO:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as usual:
        for name in strict.namelist():
            part = strict.read(name)
            for old, new in _STRICT.items():
                part = part.replace(old, new)
            usual.writestr(name, part)
    return file


def _lines_of(sheet: Any, archive: zipfile.ZipFile, source: Source) -> Lines:
    try:
        # openpyxl's quick mode tells neither which rows are hidden nor which cells are formulas.
        xml = archive.read(sheet._worksheet_path)
    except Exception as error:
        raise RefusalError("file.workbook") from error
    hidden = len(_HIDDEN_ROW.findall(xml)) if b"hidden=" in xml else 0
    unsaved = len(_UNSAVED.findall(xml)) if b"<f" in xml else 0
    durations: set[int] = set()
    rows = _rows(sheet, source, durations)
    return Lines(rows, xml.count(b"row>"), "", sheet.title, (), hidden, unsaved, durations)


def _rows(sheet: Any, source: Source, durations: set[int]) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    try:
        for number, row in enumerate(sheet.iter_rows(), 1):
            source.limits.check("lines", number)
            durations.update(
                j for j, cell in enumerate(row) if type(cell.value) is datetime.timedelta
            )
            yield number, [_text(cell, with_format=source.version > 1) for cell in row]
    except RefusalError:
        raise
    except Exception as error:
        raise RefusalError("file.workbook") from error


def _text(cell: Any, with_format: bool) -> str:
    """Text that reads back as the same value. No digit is rounded away."""
    match value := cell.value:
        case None:
            return ""
        case str():
            plain = _ESCAPED.sub(lambda code: chr(max(int(code[1], 16), 9)), value)
            return in_own_direction(plain).replace("\r\n", "\n")
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case int() | float() if not isinstance(value, bool):
            return _number(value, cell.number_format if with_format and cell.has_style else "")
    return str(value)


def _number(value: float, number_format: str) -> str:
    pattern = _LITERALS.sub("", number_format.partition(";")[0]) if number_format else ""
    text, sign = str(value), ""
    if pattern.endswith("%"):
        percent = (Decimal(f"{value:.15g}") * 100).normalize()
        decimals = max(pattern.partition(".")[2].count("0"), len(f"{percent:f}".partition(".")[2]))
        text, sign = f"{percent:.{decimals}f}", "%"
    elif re.fullmatch("00+", pattern) and value >= 0 and value % 1 == 0:
        text = str(int(value)).zfill(len(pattern))
    # 1.234 could be taken for a thousand and more; 1.2340 cannot.
    return text + "0" * (text[-4:-3] == ".") + sign

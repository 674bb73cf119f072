"""From an xlsx workbook to lines of cells.

openpyxl reads what describes the workbook. The rows are read here, from their XML, because its
objects for cells take several times as long, and tell neither what is hidden nor what is a formula.
"""

import io
import re
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from string import digits
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_ISO8601
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from iforest.utils.progress import Steps
from iforest_lab.messages import RefusalError
from iforest_lab.tables.lines import Batch, Line, Lines, Tally
from iforest_lab.tables.shown_cells import Formats, shown_text, shown_time
from iforest_lab.tables.source import Source

# Strict Open XML differs from the usual kind in little but these names.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_ROWS, _STRINGS, _VALUE, _FORMULA, _INLINE, _TEXT, _RUN = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("sheetData", "sst", "v", "f", "is", "t", "r")
)
_END_OF_VALUE = re.compile(rb"[^>]</(?:\w+:)?[vt]>")
_PIECE = 1 << 13  # bytes of XML, whose elements still fit in the cache
_BATCH_CELLS = 5000


def read_sheets(source: Source) -> Steps[Iterator[Lines]]:
    """The sheet that was asked for, or else each visible one."""
    warnings.filterwarnings("ignore", module="openpyxl")  # They are of parts that are not used.
    with _refusing_damage():
        archive = ZipFile(io.BytesIO(source.data))
        source.limits.check_unpacked(archive)
        is_strict = any(name in archive.read("_rels/.rels") for name in _STRICT)
        book: Any = ExcelReader(_as_usual(archive) if is_strict else io.BytesIO(source.data))
        book.read_manifest()
        book.read_workbook()
        formats = Formats(book.archive, book.wb.epoch, as_shown=source.version > 1)
        sheets = [
            (sheet, link.target)
            for sheet, link in book.parser.find_sheets()
            if link.target in book.valid_files and "chartsheet" not in link.Type
        ]
        strings: list[str] = []
        if (part := book.package.find(SHARED_STRINGS)) is not None:
            for items in _children(book.archive, part.PartName[1:], _STRINGS):
                strings += [shown_text(_text(item).replace("x005F_", "")) for item in items]
                yield 0

    names = tuple(sheet.name for sheet, _ in sheets)
    if source.sheet and source.sheet not in names:
        raise RefusalError("file.sheet", sheet=source.sheet, sheets=", ".join(names))
    return (
        _Sheet(book.archive, path, formats, strings).lines(source, sheet.name, names)
        for sheet, path in sheets
        if sheet.name == source.sheet or (not source.sheet and sheet.state == "visible")
    )


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except RefusalError:
        raise
    except Exception as error:  # It can show in the zip, the XML or any value.
        raise RefusalError("file.workbook") from error


def _as_usual(strict: ZipFile) -> io.BytesIO:
    with ZipFile(file := io.BytesIO(), "w") as usual:
        for name in strict.namelist():
            with strict.open(name) as part, usual.open(name, "w") as copy:
                start = part.read(1 << 20)  # The names are declared at the top.
                for old, new in _STRICT.items():
                    start = start.replace(old, new)
                copy.write(start)
                shutil.copyfileobj(part, copy)
    return file


def _children(archive: ZipFile, path: str, parent_tag: str) -> Iterator[list[Element]]:
    """Those of one element, a few at a time. Only these are ever in memory."""
    with archive.open(path) as file:
        next(iterparse(file, ["start"]))  # Any entity is declared before this, and is refused.
        file.seek(0)
        builder = TreeBuilder()
        document, parser, parent = builder.start("document", {}), XMLParser(target=builder), None
        while piece := file.read(_PIECE):
            parser.feed(piece)
            parent = next(document.iter(parent_tag), None) if parent is None else parent
            if parent is not None:
                yield parent[:-1]  # The last may not be whole yet.
                del parent[:-1]
        parser.close()
        yield [] if parent is None else list(parent)


def _text(item: Element) -> str:
    """Without its formatting, and without the hints on how it is pronounced."""
    return "".join([part.findtext(_TEXT, "") for part in (item, *item.findall(_RUN))])


class _Sheet:
    def __init__(self, archive: ZipFile, path: str, formats: Formats, strings: list[str]) -> None:
        self._archive, self._path, self._formats, self._strings = archive, path, formats, strings
        self._tally = Tally()

    def lines(self, source: Source, name: str, names: tuple[str, ...]) -> Lines:
        """The size that a sheet declares is not used, since some programs record a wrong one."""
        start = next(self._pieces(), b"")
        size = self._archive.getinfo(self._path).file_size
        length = start.count(b"row>") * size // max(len(start), 1)
        return Lines(self._batches(source), length, self._filled, self._tally, "", name, names)

    def _pieces(self) -> Iterator[bytes]:
        with _refusing_damage(), self._archive.open(self._path) as file:
            yield from iter(partial(file.read, 1 << 20), b"")

    def _filled(self) -> Iterator[int]:
        """A row that two pieces share is counted by its first part alone."""
        for piece in self._pieces():
            yield sum(1 for row in piece.split(b"row>")[1:] if _END_OF_VALUE.search(row))

    def _batches(self, source: Source) -> Iterator[Batch]:
        number, lines, n_cells = 0, list[Line](), 0
        with _refusing_damage():
            for row in chain.from_iterable(_children(self._archive, self._path, _ROWS)):
                last, number = number, max(number, int(float(row.get("r", number + 1))))
                source.limits.check("lines", number)
                if len(row) and number > last:
                    self._tally.hidden_rows += row.get("hidden") in ("1", "true")
                    lines.append((number, cells := self._cells(row)))
                    n_cells += len(cells)
                if n_cells > _BATCH_CELLS:
                    yield Batch.of(lines)
                    lines, n_cells = [], 0
        yield Batch.of(lines)

    def _cells(self, row: Element) -> list[str]:
        """The XML leaves out the empty ones."""
        formats = self._formats
        texts = [
            formats[cell.get("s", "0")](value)
            if (value := cell.findtext(_VALUE)) and cell.get("t", "n") == "n"
            else self._other_than_a_number(cell, value)
            for cell in row
        ]
        if _column(row[-1], len(row) - 1) == len(row) - 1 and not formats.durations:
            return texts
        cells: list[str] = []
        for cell, text in zip(row, texts, strict=True):
            j = _column(cell, len(cells))
            cells += [""] * (j + 1 - len(cells))
            cells[j] = text
            if cell.get("s") in formats.durations and cell.get("t", "n") == "n" and text:
                self._tally.durations.add(j)
        return cells

    def _other_than_a_number(self, cell: Element, value: str | None) -> str:
        kind = cell.get("t")
        if kind == "inlineStr":
            return "".join(shown_text(_text(item)) for item in cell.findall(_INLINE))
        if not value:  # A formula whose result is the empty text has the kind "str".
            self._tally.unsaved_formulas += kind != "str" and cell.find(_FORMULA) is not None
            return ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "d":
            return shown_time(from_ISO8601(value))
        return str(bool(int(value))) if kind == "b" else shown_text(value)


def _column(cell: Element, otherwise: int) -> int:
    """From 0."""
    name = cell.get("r")
    return column_index_from_string(name.rstrip(digits)) - 1 if name else otherwise

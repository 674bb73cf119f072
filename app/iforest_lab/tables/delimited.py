"""From the bytes of a text file to lines of cells."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from bs4.dammit import UnicodeDammit

from iforest_lab.messages import RefusalError
from iforest_lab.tables.lines import Line, Lines
from iforest_lab.tables.numerals import kind_of_cell
from iforest_lab.tables.source import SEPARATORS, Source, in_own_direction

_LONGEST_CELL = 2**31 - 1  # The file's own limit is the only one.
_RUN_TOGETHER = re.compile(r"^[-\d.]+ {2,}-?\d")


def read_delimited(source: Source) -> Lines:
    data = _unzipped(source) if source.data.startswith(b"\x1f\x8b") else source.data
    # A byte-order mark decides, or else this order: guessing goes astray on files of mostly digits.
    tried = [source.encoding.replace("auto", "utf-8"), "cp1252", "latin-1"]
    text = UnicodeDammit(data, user_encodings=tried).unicode_markup if data else ""
    text = in_own_direction(text or "").rstrip("\0\x1a")
    if "\0" in text or re.search("[\x01-\x08]", text[:10_000]):
        raise RefusalError("file.binary")
    count = max(text.count("\n"), text.count("\r"))
    source.limits.check("lines", count)

    separator = source.separator
    if hint := re.match(r'"?sep=(.)"?[ \t]*(?=[\r\n])', text):  # Excel's own way to name it
        text = text[hint.end() :]
        if separator == "auto":
            separator = next((n for n, s in SEPARATORS.items() if s == hint[1]), separator)
    csv.field_size_limit(_LONGEST_CELL)
    if separator == "auto":
        separator = _likeliest_separator(text[:500_000])
    if separator == "space":  # Columns that are lined up by hand mix the two.
        text = text.replace("\t", " ")
    return Lines(_rows(text, SEPARATORS[separator]), count, separator)


def _unzipped(source: Source) -> bytes:
    """No more is unpacked than it takes to see that the limit is passed."""
    try:
        with gzip.open(io.BytesIO(source.data)) as file:
            data = file.read(source.limits.megabytes * 10**6 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise RefusalError("file.gzip") from error
    source.limits.check("megabytes", len(data) / 1e6)
    return data


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text))


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(text: str, separator: str) -> Iterator[Line]:
    """A stray quote would swallow the lines after it, so a row of several must be valid CSV."""
    reader, done = _reader(_lines(text), separator), 0
    again, checked = _lines(text), 0
    for row in reader:
        if reader.line_num > done + 1:
            try:
                list(
                    _reader(
                        islice(again, done - checked, reader.line_num - checked), separator, True
                    )
                )
            except csv.Error as error:
                raise RefusalError("file.quote", line=done + 1) from error
            checked = reader.line_num
        yield done + 1, row
        done = reader.line_num


def _likeliest_separator(start: str) -> str:
    """The one that splits most lines alike. A comma may be a decimal mark, so it wins no tie."""
    lines = [line for line in start.splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("#")][:3000] or lines
    if len(lines) > 1 and "," not in lines[0] and {*map(kind_of_cell, lines[1:200])} == {"number"}:
        return "semicolon"  # one column

    def agreement(name: str, sample: list[str]) -> float:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            spaced = [line.expandtabs(1) for line in sample] if name == "space" else sample
            for row in _reader((f"{line.strip(' ')}\n" for line in spaced), SEPARATORS[name]):
                # Prose splits at commas and spaces too, but seldom into numbers.
                has_numbers = any(kind_of_cell(cell) in ("number", "date") for cell in row[:30])
                is_unsplit = any(map(_RUN_TOGETHER.search, row[:30]))
                widths[1 if is_unsplit else len(row)] += 4 if has_numbers else 1
        split = [weight for width, weight in widths.items() if width > 1]
        share = (sum(split) + max(split, default=0)) / max(widths.total(), 1)
        return share * {"comma": 0.8, "space": 0.3}.get(name, 1)

    # The first lines may all be a preamble, and the last may all be footnotes.
    samples = lines[:60], lines[len(lines) // 2 :][:40], lines[-40:]
    fit = {name: sum(agreement(name, sample) for sample in samples) / 3 for name in SEPARATORS}
    best = max(fit, key=fit.__getitem__)
    return best if fit[best] > 0.35 else "comma"

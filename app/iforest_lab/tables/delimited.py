"""From the bytes of a text file to lines of cells."""

import csv
import gzip
import io
import logging
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, tee
from typing import Any

from iforest.utils.progress import Steps
from iforest_lab.messages import RefusalError
from iforest_lab.tables.lines import Batch, Line, Lines, Tally
from iforest_lab.tables.numerals import kind_of_cell
from iforest_lab.tables.source import SEPARATORS, Source, in_own_direction

# Given a size, it takes that many characters of the text, and the rest of their last line.
type Take = Callable[[int], str]

_LONGEST_CELL = 2**31 - 1  # The file's own limit is the only one.
_RUN_TOGETHER = re.compile(r"^[-\d.]+ {2,}-?\d")
_PIECE = 40_000  # characters. The whole text would take long to decode, and much memory.
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[ \t]*(?=[\r\n])')  # Excel's own way to name it

# It warns of lost characters when a file is empty. Latin-1 loses none, so it is never right.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def read_delimited(source: Source) -> Steps[Lines]:
    data = (yield from _unzipped(source)) if source.data.startswith(b"\x1f\x8b") else source.data
    data, encoding = _with_encoding(data, source.encoding.replace("auto", "utf-8"))
    count = yield from _count_lines(_opened(data, encoding))
    source.limits.check("lines", count)

    start, separator = _opened(data, encoding)(500_000)[:500_000], source.separator
    if hint := _SEPARATOR_HINT.match(start):
        start = start[hint.end() :]
        if separator == "auto":
            separator = next((n for n, s in SEPARATORS.items() if s == hint[1]), separator)
    csv.field_size_limit(_LONGEST_CELL)
    if separator == "auto":
        separator = _likeliest_separator(start)
    take, mark = _opened(data, encoding, tabs_as_spaces=separator == "space"), SEPARATORS[separator]
    batches = _batches(take, mark, first=take(0)[hint.end() if hint else 0 :])
    return Lines(batches, count, lambda: _filled(_opened(data, encoding), mark), Tally(), separator)


def _with_encoding(data: bytes, likeliest: str) -> tuple[bytes, str]:
    """A byte-order mark decides, or else this order: guessing goes astray on files of digits."""
    from bs4.dammit import UnicodeDammit  # noqa: PLC0415  (The static site starts without it.)

    tried = [likeliest, "cp1252", "latin-1"]
    found = UnicodeDammit(data, user_encodings=tried)
    return found.markup, found.original_encoding or likeliest  # without the mark


def _unzipped(source: Source) -> Steps[bytes]:
    """No more is unpacked than it takes to see that the limit is passed."""
    data = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(source.data)) as file:
            while data.write(file.read(1 << 20)):
                source.limits.check("megabytes", data.tell() / 1e6)
                yield 0
    except (OSError, EOFError, zlib.error) as error:
        raise RefusalError("file.gzip") from error
    return data.getvalue()


def _opened(data: bytes, encoding: str, tabs_as_spaces: bool = False) -> Take:
    """Columns that are lined up by hand mix tabs with spaces."""
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")

    def take(size: int) -> str:
        piece = in_own_direction(text.read(size) + text.readline()).rstrip("\0\x1a")
        return piece.replace("\t", " ") if tabs_as_spaces else piece

    return take


def _count_lines(take: Take) -> Steps[int]:
    feeds = returns = 0
    for i, piece in enumerate(iter(partial(take, 10 * _PIECE), "")):
        if "\0" in piece or (not i and re.search("[\x01-\x08]", piece[:10_000])):
            raise RefusalError("file.binary")
        feeds += piece.count("\n")
        returns += piece.count("\r") if "\r" in piece else 0
        yield 0
    return max(feeds, returns)


def _filled(take: Take, separator: str) -> Iterator[int]:
    """Without splitting any line into cells. A line break within quotes ends no line."""
    is_quoted, blank = False, f'{separator} \t"'
    for piece in iter(partial(take, 10 * _PIECE), ""):
        count = 0
        for line in _unquoted_lines(piece):
            count += not is_quoted and bool(line.strip(blank))
            is_quoted ^= '"' in line and line.count('"') % 2 == 1
        yield count


def _unquoted_lines(piece: str) -> list[str]:
    if "\r" in piece:
        piece = piece.replace("\r\n", "\n").replace("\r", "\n")
    return piece.removesuffix("\n").split("\n")


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _batches(take: Take, separator: str, first: str) -> Iterator[Batch]:
    done = 0
    for piece in chain([first], iter(partial(take, _PIECE), "")):
        if rows := _row_a_line(piece, separator):
            yield Batch(range(done + 1, done + 1 + len(rows)), rows)
            done += len(rows)
            continue
        lines, found = io.StringIO(piece, newline="").readlines(), list[Line]()
        stop = done + len(lines)
        try:
            for length, row in _rows(chain(lines, iter(partial(take, 0), "")), separator):
                found.append((done + 1, row))
                if (done := done + length) >= stop:
                    break
        except csv.Error as error:
            yield Batch.of(found)  # The lines before a broken one help to mend it.
            raise RefusalError("file.quote", line=done + 1) from error
        yield Batch.of(found)


def _row_a_line(piece: str, separator: str) -> list[list[str]] | None:
    """None if a cell has a line break in it."""
    if '"' not in piece and " " not in piece:  # Then this is what `csv` does, at twice the speed.
        return [line.split(separator) for line in _unquoted_lines(piece)]
    lines = [*io.StringIO(piece, newline=""), "\n"]  # An open quote would swallow the last.
    rows = list(_reader(lines, separator))
    return rows[:-1] if len(rows) == len(lines) else None


def _rows(lines: Iterator[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of lines that it takes.

    A stray quote would swallow the lines after it, so a row of several must be valid CSV.
    """
    lines, again = tee(lines)
    reader, done = _reader(lines, separator), 0
    for row in reader:
        own = list(islice(again, reader.line_num - done))
        if len(own) > 1:
            list(_reader(own, separator, strict=True))
        yield len(own), row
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

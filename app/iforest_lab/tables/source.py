"""A file as it was handed over, how to read it, and how large it may be."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from iforest_lab.tables.limits import USUAL_LIMITS, Limits

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_ENCODINGS = "cp1250", "cp1251", "cp1256", "cp932", "gb18030", "mac-roman", "utf-16-le"
# What settles each kind of doubt about a file.
OPTIONS = {
    "separator": ("auto", *SEPARATORS),
    "decimal": ("auto", "point", "comma"),
    "header": ("auto", "yes", "no"),
    "encoding": ("auto", *_ENCODINGS),
    "missing_codes": ("auto", "no"),
}
_SINGLE = {"name": str, "sheet": str, "header_line": int, "verbatim": bool, "version": int}
_SEVERAL = {"skip_lines": int, "keep_lines": int, "missing": str, "categories": int}
# Overrides and isolates of direction are invisible, and would reverse the text that follows them.
_DIRECTION_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


@dataclass(frozen=True, eq=False)
class Source:
    """Everything else is worked out from these, so they are all that a saved lab file needs."""

    name: str
    data: bytes
    sheet: str = ""
    separator: str = "auto"
    decimal: str = "auto"
    header: str = "auto"
    encoding: str = "auto"
    missing_codes: str = "auto"  # whether a number such as -999 may be taken for a missing one
    header_line: int = 0  # Lines are counted from 1, as an editor or a spreadsheet counts them.
    skip_lines: tuple[int, ...] = ()
    keep_lines: tuple[int, ...] = ()  # rows, even if they look like totals or remarks
    missing: tuple[str, ...] = ()  # cells that stand for a missing value
    verbatim: bool = False  # written by a program, so every line after the header is a row
    categories: tuple[int, ...] = ()  # the columns that a data frame declared to be categories
    # Lab files of version 1 took the first sheet with a table, and numbers as they were stored.
    version: int = 2
    limits: Limits = USUAL_LIMITS

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def is_frame(self) -> bool:
        """Whether it came from Python, so that there is no such file."""
        return self.verbatim and not self.is_parquet

    @property
    def is_parquet(self) -> bool:
        return self.data.startswith(b"PAR1") and self.data.endswith(b"PAR1")

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    @property
    def reading(self) -> dict[str, Any]:
        """All but its data and limits, ready for JSON."""
        return {name: getattr(self, name) for name in (*_SINGLE, *OPTIONS, *_SEVERAL)}

    def read_as(self, reading: Mapping[str, Any]) -> tuple[Source, list[str]]:
        """With these parts of a `reading`, and the names of any that cannot be used."""
        known = {name: value for name, value in reading.items() if name in self.reading}
        good: dict[str, Any] = {
            name: tuple(value) if name in _SEVERAL else value
            for name, value in known.items()
            if _is_usable(name, value)
        }
        return replace(self, **good), [name for name in known if name not in good]


def _is_usable(name: str, value: Any) -> bool:
    if name in _SEVERAL:
        return isinstance(value, list | tuple) and {*map(type, value)} <= {_SEVERAL[name]}
    if name in OPTIONS:
        return value in OPTIONS[name]
    return type(value) is _SINGLE[name] and not (isinstance(value, int) and value < 0)


def in_own_direction(text: str) -> str:
    for control in "" if text.isascii() else _DIRECTION_CONTROLS:
        text = text.replace(control, "")
    return text


def file_name(name: str) -> str:
    """As it can be shown and saved. A name on disk need not be valid Unicode."""
    return in_own_direction(name.encode(errors="replace").decode())[:200]

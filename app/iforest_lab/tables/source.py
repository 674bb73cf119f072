"""A file as it was handed over, how to read it, and how large it may be."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from iforest import IsolationForest
from iforest_lab.text import RefusalError

LIMITS = {
    "megabytes": 200,
    "unpacked_megabytes": 500,  # of a workbook, which is a zip file
    "lines": 1_048_576,  # as in Excel
    "columns": 1_024,
    "cells": 50_000_000,
}
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
# What settles each kind of doubt about a file.
OPTIONS = {
    "separator": ("auto", *SEPARATORS),
    "decimal": ("auto", "point", "comma"),
    "header": ("auto", "yes", "no"),
    "encoding": (
        "auto",
        "cp1250",
        "cp1251",
        "cp1256",
        "cp932",
        "gb18030",
        "mac-roman",
        "utf-16-le",
    ),
}


def within(limit: str, amount: float) -> None:
    """Refuse an amount that is past its limit."""
    if amount > LIMITS[limit]:
        raise RefusalError(f"file.too_many.{limit}", most=f"{LIMITS[limit]:,}")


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
    verbatim: bool = False  # written by a program, so every line after the header is a row
    model: IsolationForest | None = None  # the user's own forest, in place of one fitted here
    model_columns: tuple[int, ...] = ()

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

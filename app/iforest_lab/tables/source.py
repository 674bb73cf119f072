"""A file as it was handed over, how to read it, and how large it may be."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from iforest_lab.tables.limits import USUAL_LIMITS, Limits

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
    categories: tuple[int, ...] = ()  # the columns that a data frame declared to be categories
    limits: Limits = USUAL_LIMITS

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

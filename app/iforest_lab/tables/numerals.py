"""Numbers as people write them: 1,254.79 and 1.254,79, ($12.50), 15 %, ۱۲٫۵.

A cell's *shape* is its text with the digits masked. A column has few shapes however long it is, so
each shape is examined once.
"""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.tables.texts import BETWEEN

MISSING = {"", "-", "--", "–", "—", "?", ".", "n/a", "n.a.", "na", "nan", "null", "none", "#n/a"}
MISSING |= {"..", "...", "…", ":"}  # as statistical offices write it

_DIGITS = [chr(first + i) for first in (0x30, 0x660, 0x6F0, 0x966, 0xFF10) for i in range(10)]
_SPACES = "\xa0\u202f\u2009\u200e\u200f\u061c"
_MASK = str.maketrans(
    dict.fromkeys(_DIGITS, "9")
    | dict.fromkeys(_SPACES, " ")
    | dict.fromkeys("−–", "-")
    | dict.fromkeys("’\u066c", "'")
    | {"٪": "%", "،": ",", "．": ".", "，": ",", "－": "-", "\n": " "}
)
_LEADING_ZERO = re.compile(r"0(?<![\d.,' \xa0\u202f]0)")
_PLAIN = str.maketrans(
    {"\u066b": ".", "−": "-", "–": "-", "－": "-"} | dict.fromkeys(f"{_SPACES} '’\u066c")
)
_TO_FLOAT = {
    "point": _PLAIN | str.maketrans({",": None, "،": None, "，": None, "．": "."}),
    "comma": _PLAIN | str.maketrans({".": None, "．": None, ",": ".", "،": ".", "，": "."}),
}

_SIGNS = "".join(c for c in map(chr, range(0x20C1)) if unicodedata.category(c) == "Sc") + "﷼"
_MONEY = rf"[A-Z]{{0,2}}[{_SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|Fr\.|kr\.?|Rs\.?"
_AROUND = re.compile(
    rf"[' ]*(?P<open>\()? *(?P<sign>[-+]?) *(?P<prefix>{_MONEY})? *(?P<inner>[-+(]?) *"
    r"(?P<core>(?:[09.,\u066b][09.,'\u066b ]*)?[09](?:[eE][-+]?[09]+)?\.?)"
    rf" *(?P<after>[-)]?) *(?P<suffix>{_MONEY}|%|°[CF]?|[^\W\d_]{{1,5}})? *(?P<close>\))? *"
)
_CORE = {
    name: re.compile(
        rf"(?:[09]*|9[09]{{0,2}}([{group}' ])(?:[09]{{2,3}}\1)*[09]{{3}})"
        rf"(?:[{mark}\u066b][09]*)?(?:[eE][-+]?[09]+)?"
    )
    for name, mark, group in [("point", ".", ","), ("comma", ",", ".")]
}
# Statistical offices mark a figure as provisional or estimated with a sign or a letter.
_FOOTNOTE = re.compile(r" *(?:\*+|[†‡]|[(\[][a-zA-Z]{1,2}[)\]]|(?<=%) ?[a-z]{1,2})$")
_FLAG = re.compile(r"[abcefinpruxz]|[bp]?e|ep|bp|pr|[EPR]")  # but no k, m or other unit
_WORD = re.compile(r"[^\W\d]{6}")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?:[T ,].*)?|\d\d?:\d\d.*|\d{{4}}-\d\d"
    rf"|(?:[a-z]+,? )?(?:\d\d?(?:\.|st|nd|rd|th)?[-/ ]?)?{_MONTH}[-/ ,]*\d.*",
    re.IGNORECASE,
)


class Unit(NamedTuple):
    """What stands before and after the digits."""

    prefix: str = ""
    suffix: str = ""


class Form(NamedTuple):
    """How to read cells of one shape."""

    digits: slice
    marks: tuple[str, ...]  # the decimal marks under which it is a number
    in_doubt: bool  # it is one under both, and not the same one
    sign: int
    unit: Unit


def shapes(cells: list[str]) -> list[str]:
    """Each digit becomes 9, but for a leading 0: 0.123 is a fraction, and 007 a code."""
    return shapes_in(BETWEEN.join(cells))


def shapes_in(block: str) -> list[str]:
    """The same for one of the blocks of `Texts`."""
    return _masked(block).split(BETWEEN)


def count_shapes(block: str, counts: Counter[str]) -> None:
    """Adds the block's. The commonest so far are struck out whole, which spares splitting it."""
    rest = "\1" + _masked(block).replace(BETWEEN, f"{BETWEEN}\1") + BETWEEN
    for shape, _ in counts.most_common(2):
        shorter = rest.replace(f"\1{shape}{BETWEEN}", "")
        counts[shape] += (len(rest) - len(shorter)) // (len(shape) + 2)
        rest = shorter
    counts.update(rest[1:-1].split(f"{BETWEEN}\1") if rest else ())


def _masked(block: str) -> str:
    """It never holds \\1."""
    return _LEADING_ZERO.sub("\1", block).translate(_MASK).replace("\1", "0")


def form(shape: str) -> Form | None:
    """None if the shape is no number. Words are kept out of the cache, which visitors share."""
    return _form(shape) if len(shape) < 400 and not _WORD.search(shape) else None


@lru_cache(maxsize=4096)
def _form(shape: str) -> Form | None:
    match = _AROUND.fullmatch(_FOOTNOTE.sub("", shape))
    if not match:
        return None
    core, signs = match["core"], "".join(match[k] or "" for k in ("open", "sign", "inner", "after"))
    signs += match["close"] or ""
    marks = tuple(name for name, pattern in _CORE.items() if pattern.fullmatch(core))
    is_list_item = core.endswith(".") and len(match["suffix"] or "") > 3  # as in "1. White"
    if not marks or is_list_item or signs not in ("", "+", "-", "()"):
        return None
    in_doubt = len(marks) == 2 and ("." in core or "," in core)
    unit = Unit(match["prefix"] or "", match["suffix"] or "")
    return Form(
        slice(*match.span("core")), marks, in_doubt, -1 if signs in ("-", "()") else 1, unit
    )


def is_date(shape: str) -> bool:
    """Whether it is a date or a time of day. Neither is scored, so the order does not matter."""
    return len(shape) < 60 and bool(_DATE.fullmatch(shape))


def kind_of_cell(cell: str) -> str:
    """Missing, number, date or text."""
    shape = shapes([cell.strip()])[0]
    if shape.lower() in MISSING:
        return "missing"
    return "number" if form(shape) else "date" if is_date(shape) else "text"


def mark_votes(counts: Counter[str]) -> Counter[str]:
    """How many cells can be read with only one of the decimal marks, by mark."""
    votes: Counter[str] = Counter()
    for shape, count in counts.items():
        if (how := form(shape)) and len(how.marks) == 1:
            votes[how.marks[0]] += count
    return votes


def main_unit(counts: Counter[str]) -> Unit:
    """A few amounts with a currency sign give the column that unit. Others need a majority."""
    units: Counter[Unit] = Counter()
    for shape, count in counts.items():
        if how := form(shape):
            units[how.unit] += count
    suffixes = {unit.suffix for unit in units}
    for unit in list(units):
        # One letter all the way down is a unit, such as p for pence or Cr for crore.
        is_sign = unit.suffix.upper() == "DR" or (unit.suffix.upper() == "CR" and len(suffixes) > 1)
        if is_sign or (_FLAG.fullmatch(unit.suffix) and len(suffixes) > 1):
            units[Unit(unit.prefix)] += units.pop(unit)
    for unit, count in units.most_common():
        if any(unit) and (2 * count >= units.total() or re.fullmatch(_MONEY, "".join(unit))):
            return unit
    return Unit()


def sign_in(how: Form | None, unit: Unit) -> int:
    """The sign of a number in a column of this unit, or 0 if it is no number of that column."""
    if not how:
        return 0
    if "".join(how.unit) in ("", "".join(unit)):
        return how.sign
    prefix, suffix = how.unit
    if suffix.upper() in ("DR", "CR") and prefix in ("", unit.prefix):
        return -how.sign if suffix.upper() == "CR" else how.sign
    return how.sign if _FLAG.fullmatch(suffix) and unit == Unit(prefix) else 0


def read(cells: list[str], mark: str, unit: Unit) -> Floats:
    """NaN for a cell that is no finite number, or is in another unit. `mark` settles doubts."""
    masked = shapes(cells)
    forms = {shape: form(shape) for shape in set(masked)}
    signs = {shape: sign_in(how, unit) for shape, how in forms.items()}

    def one(cell: str, shape: str) -> float:
        how = forms[shape]
        if not how or not signs[shape]:
            return np.nan
        plain = _TO_FLOAT[mark if how.in_doubt else how.marks[0]]
        return signs[shape] * float(cell[how.digits].translate(plain))

    values = np.fromiter(map(one, cells, masked, strict=False), float, len(cells))
    values[np.isinf(values)] = np.nan
    return values


def is_plain(shape: str) -> bool:
    """Whether Python's float reads it as it stands, given that the mark is a point."""
    return bool(re.fullmatch(r"-?[09]+(\.[09]+)?([eE][-+]?[09]+)?", shape))


def read_plain(block: str, has_gaps: bool) -> Floats:
    """Quicker than `read`, for a block of `Texts` in which every number is plain."""
    if has_gaps:
        masked = shapes_in(block)
        plain = {shape for shape in set(masked) if is_plain(shape)}
        cells = zip(block.split(BETWEEN), masked, strict=True)
        block = BETWEEN.join([cell if shape in plain else "nan" for cell, shape in cells])
    return np.loadtxt([block], delimiter=BETWEEN, comments=None, ndmin=1)

"""Numbers that mean "missing", and blanks that do not."""

import re
from dataclasses import replace

import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.tables.column import Column
from iforest_lab.tables.roles import words_of

_NINES = re.compile(r"-?(9{2,}(\.9+)?|9\.9{2,}|9{2,}[78]|8{3,}|7{3,})|-9(\.9)?|-\d999")
_MONEY_WORDS = {"amount", "price", "cost", "total", "balance", "fee", "salary", "betrag", "preis"}
_DEBIT = {
    "debit",
    "debits",
    "dr",
    "withdrawal",
    "withdrawals",
    "out",
    "expense",
    "soll",
    "بدهکار",
    "مدين",
}
_CREDIT = {
    "credit",
    "credits",
    "cr",
    "deposit",
    "deposits",
    "in",
    "income",
    "haben",
    "بستانکار",
    "دائن",
}


def without_codes(columns: list[Column]) -> list[Column]:
    """A code such as -999 repeats, looks made up, and lies far from the rest of its column.

    Once one column has shown a code, the others need only have it as their last value.
    """
    found = {j: _codes(c, set()) for j, c in enumerate(columns) if _may_have_codes(c)}
    known = {code for codes in found.values() for code in codes}
    result = list(columns)
    for j in found if known else ():
        if codes := _codes(columns[j], known):
            result[j] = with_gaps(columns[j], codes)
    return result


def with_gaps(column: Column, codes: list[float]) -> Column:
    assert column.numbers is not None
    is_code = np.isin(column.numbers, codes)
    present = tuple(np.unique(column.numbers[is_code]).tolist())
    numbers = np.where(is_code, np.nan, column.numbers)
    if not present:
        return column
    is_code |= False if column.is_code is None else column.is_code
    kind = "empty" if np.isnan(numbers).all() else column.kind
    return replace(
        column, kind=kind, numbers=numbers, codes=column.codes + present, is_code=is_code
    )


def _may_have_codes(column: Column) -> bool:
    return column.kind in ("number", "constant") and column.role == "quantity"


def _codes(column: Column, known: set[float]) -> list[float]:
    assert column.numbers is not None
    values, codes = column.numbers[~np.isnan(column.numbers)], list[float]()
    is_money = bool(column.unit.prefix or _MONEY_WORDS.intersection(words_of(column.name)))
    for _ in range(2):  # A survey may have two, such as 998 and 999.
        for end in (float(values.min()), float(values.max())) if len(values) else ():
            if (end in known or _looks_made_up(end, is_money)) and _is_apart(
                end, values, end in known
            ):
                codes.append(end)
                values = values[values != end]
    return codes


def _looks_made_up(value: float, is_money: bool) -> bool:
    """A refund of 200 and a price of 999.99 are real, and must not be hidden."""
    if _NINES.fullmatch(f"{value:.10g}"):
        return not is_money or value <= -999
    return value < 0 and value % 100 == 0 and not is_money


def _is_apart(value: float, values: Floats, is_known: bool) -> bool:
    count = int((values == value).sum())
    rest = values[abs(values / 2 - value / 2) > (1 if value >= 997 else 0)]
    if count < (1 if is_known else 2):
        return False
    if len(rest) < 3:  # A sensor may have measured nothing at all.
        return value <= -99 and bool(is_known or _NINES.fullmatch(f"{value:.10g}"))
    low, high = np.quantile(rest / 4, [0, 1]).tolist()
    if value > 0:
        return 0 < 3 * (high - low) < value / 4 - high
    is_out_of_place = low >= 0 and (is_known or count >= 3 or value <= -999)
    return is_out_of_place or low - value / 4 > (high - low) / 2


def with_blanks_as_zero(columns: list[Column]) -> list[Column]:
    """In a ledger each entry is a debit or a credit, and leaves the other column blank."""
    result = list(columns)
    sides = (
        [
            j
            for j, c in enumerate(columns)
            if c.numbers is not None and words.intersection(words_of(c.name))
        ]
        for words in (_DEBIT, _CREDIT)
    )
    for pair in zip(*sides, strict=False):
        blanks = [columns[j].cells.among(["", "-", "–"]) for j in pair]
        if pair[0] == pair[1] or (blanks[0] != blanks[1]).mean() < 0.8:
            continue
        for j, own, other in zip(pair, blanks, blanks[::-1], strict=True):
            numbers = np.where(own & ~other, 0, columns[j].numbers)
            result[j] = replace(columns[j], kind="number", numbers=numbers)
    return result

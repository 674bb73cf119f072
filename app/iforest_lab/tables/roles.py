"""What a column is for, as far as its name and its values tell. The user can overrule it."""

import re

import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.tables.numerals import MISSING
from iforest_lab.tables.texts import Texts

ROLES = "quantity", "category", "code", "name", "time", "label"

_LABEL = re.compile(
    r"(is)?(anomal\w*|abnormal|outlier|fraud\w*|attack|malicious|fault|faulty|failure|defect\w*"
    r"|changepoint|label|class|target|truth)"
)
_CLASS_WORDS = {"label", "class", "target"}  # These may have several values; the others have two.
_NUMBERED = (
    "vendor|supplier|customer|cust|client|merchant|merch|employee|member|user|store|card|invoice"
    "|inv|account|acct|acc|konto|iban|mcc|order|product|policy|cheque|check|record|rec|serial|flight"
)
_CODE = re.compile(
    rf".*(({_NUMBERED})(num|number|no|id|code|key)|zip|zip5|zipcode|post(al)?code|plz|nummer|nr)"
)
_CODE_IF_WHOLE = re.compile(
    rf"(\w+ )?({_NUMBERED}|postal|[cpu]id)|.+ (num|number|no|#)|(no|رقم|شماره) .+"
)
YEAR_WORDS = {"year", "years", "yr", "yrs", "jahr", "سال", "السنة"}
_COUNTED = {"age", "ages", "alter", "سن", "العمر", *YEAR_WORDS}
_QUANTITY_WORDS = {"amount", "total", "sum", "count", "per", "of", "days", "mean", "average", "snr"}


def words_of(name: str) -> list[str]:
    """ "VendorNum" and "vendor_num" both give "vendor" and "num"."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def usual_role(name: str, kind: str, cells: Texts, numbers: Floats | None, has_unit: bool) -> str:
    """`kind` is what its cells look like: see `Column`."""
    words = words_of(name)

    def some() -> list[str]:
        sample = cells[:: len(cells) // 2000 + 1]
        return [cell for cell in sample if cell.lower() not in MISSING]

    known = np.empty(0) if numbers is None else numbers[~np.isnan(numbers)]
    whole = bool((known == known.round()).all())
    most_values = 10 if words[-1] in _CLASS_WORDS else 2 if len(known) else 5
    if (
        any(map(_LABEL.fullmatch, words))
        and whole
        and len(set(some())) <= most_values
        and not has_unit
    ):
        return "label"
    if kind == "date" or (words == ["time"] and len(known) > 7 and (np.diff(known) >= 0).all()):
        return "time"
    if kind == "identifier" and _COUNTED.intersection(words) and words[-1] not in ("id", "code"):
        return "quantity"  # Ages and years are often consecutive.
    if kind == "identifier" or (not has_unit and _names_a_code(words, whole and len(known) > 0)):
        return "code"
    if (numbers is not None and kind != "text") or not (filled := some()):
        return "quantity"
    return "name" if len(set(filled)) > 0.9 * len(filled) else "category"


def _names_a_code(words: list[str], whole: bool) -> bool:
    if _QUANTITY_WORDS.intersection(words):
        return False
    return bool(
        _CODE.fullmatch("".join(words)) or (whole and _CODE_IF_WHOLE.fullmatch(" ".join(words)))
    )

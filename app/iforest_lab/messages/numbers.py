"""Numbers as they are written in a sentence."""

from collections.abc import Callable
from typing import SupportsFloat

from iforest_lab.messages.catalogue import END_ISOLATE, LEFT_TO_RIGHT, right_to_left


def number(value: float, decimals: int = 2) -> str:
    """A number with a true minus sign, which stays on its left, and none before zero."""
    return _signed(f"{value:z,.{decimals}f}")


def _signed(digits: str) -> str:
    if not digits.startswith("-"):
        return digits
    return f"{LEFT_TO_RIGHT}−{digits[1:]}{END_ISOLATE}" if right_to_left() else f"−{digits[1:]}"


def trimmed(value: SupportsFloat) -> str:
    """A number that is usually whole, such as one tree's h."""
    return _signed(f"{float(value):z,.2f}".rstrip("0").rstrip("."))


def percent(share: float) -> str:
    """A share from 0 to 1 as a whole percentage. The message has the sign for it."""
    return number(100 * share, 0)


def with_enough_decimals(
    formula: Callable[..., SupportsFloat], *inputs: float, shown: int = 2
) -> list[str]:
    """A formula's inputs, written so that a reader who works it out gets the result shown."""
    result = number(float(formula(*inputs)), shown)
    for decimals in range(2, 10):
        rounded = (round(float(value), decimals) for value in inputs)
        if number(float(formula(*rounded)), shown) == result:
            break
    return [number(value, decimals) for value in inputs]


def score_band(score: float) -> str:
    """The key of the words for a score. The paper marks 0.6 and above as potential anomalies."""
    shown = round(score, 2)  # so that the words never contradict the number beside them
    bands = {"anomaly": 0.7, "potential": 0.6, "unclear": 0.45}
    return next((name for name, least in bands.items() if shown >= least), "ordinary")

"""Everything that the lab says, looked up in a message catalogue."""

import tomllib
from functools import cache, reduce
from operator import getitem
from typing import Any, NamedTuple

from markupsafe import Markup

import iforest_assets


class Notice(NamedTuple):
    """A message that has not yet been put into words."""

    key: str
    values: dict[str, object]


class RefusalError(ValueError):
    """What was asked cannot be done. The visitor is told why, and nothing changes."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.notice = Notice(key, values)

    def __str__(self) -> str:
        return label(self.notice.key, **self.notice.values)


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads("\n".join(iforest_assets.read_all("messages/en")))


@cache
def _message(key: str) -> Any:
    message: Any = reduce(getitem, key.split("."), _catalogue())
    return message if isinstance(message, dict) else Markup(message)


def say(key: str, /, **values: object) -> Markup:
    """The message at a dotted key, as HTML. The values are escaped, so they stay text."""
    message = _message(key)
    if isinstance(message, dict):
        message = _message(f"{key}.{'one' if values['count'] == 1 else 'other'}")
    filled: Markup = message.format(**values) if "{" in message else message
    return filled


def label(key: str, /, **values: object) -> str:
    """The same as plain text, for drawing in a plot."""
    return say(key, **values).striptags()


def number(value: float, decimals: int = 2) -> str:
    """A number with a true minus sign, and none before zero."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


def trimmed(value: float) -> str:
    """A number that is usually whole, such as one tree's h."""
    return number(value).rstrip("0").rstrip(".")


def reading(score: float) -> str:
    """The key of the words for a score. The paper marks 0.6 and above as potential anomalies."""
    shown = round(score, 2)  # so that the words never contradict the number beside them
    bands = {"anomaly": 0.7, "potential": 0.6, "unclear": 0.45}
    return next((name for name, least in bands.items() if shown >= least), "ordinary")

"""Everything that the lab says, looked up in a message catalogue."""

import tomllib
from functools import cache, reduce
from numbers import Real
from operator import getitem
from typing import Any, NamedTuple

from markupsafe import Markup

import iforest_assets
from iforest_lab import preferences

# Unicode's isolates do what <bdi> does, and also work in attributes and on a canvas.
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _OWN_DIRECTION, _END = map(chr, range(0x2066, 0x206A))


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
        return plain(say(self.notice.key, **self.notice.values))


@cache
def catalogue(lang: str) -> dict[str, Any]:
    """All the messages of one language."""
    return tomllib.loads("\n".join(iforest_assets.read_all(f"messages/{lang}")))


def own_name(lang: str) -> str:
    """What a language calls itself. This reads one small file, not its whole catalogue."""
    return str(tomllib.loads(iforest_assets.read(f"messages/{lang}/lab.toml"))["language"]["name"])


@cache
def _message(lang: str, key: str) -> Any:
    message: Any = reduce(getitem, key.split("."), catalogue(lang))
    if isinstance(message, dict):
        return message
    return Markup(message.replace("<bdi>", _LEFT_TO_RIGHT).replace("</bdi>", _END))


def right_to_left() -> bool:
    return bool(_message(preferences.current().lang, "language.direction") == "rtl")


def say(key: str, /, **values: object) -> Markup:
    """The message at a dotted key, as HTML. The values are escaped, so they stay text."""
    lang = preferences.current().lang
    message = _message(lang, key)
    if isinstance(message, dict):
        message = _message(lang, f"{key}.{_plural(values['count'], message)}")
    if "{" not in message:
        return message  # type: ignore[no-any-return]
    if right_to_left():
        values = {name: _Isolated(value) for name, value in values.items()}
    filled: Markup = message.format(**values)
    return filled


class _Isolated:
    """A value that keeps its own direction within a right-to-left sentence."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __html_format__(self, spec: str) -> Markup:
        return Markup(f"{_OWN_DIRECTION}{{:{spec}}}{_END}").format(self._value)


def _plural(count: Any, forms: dict[str, str]) -> str:
    """Arabic also has forms for two, and for three to ten."""
    few = isinstance(count, Real) and float(count) % 100 in range(3, 11)
    form = "one" if count == 1 else "two" if count == 2 else "few" if few else "other"
    return form if form in forms else "other"


def label(key: str, /, **values: object) -> str:
    """The same as plain text for a plot, which itself always runs left to right."""
    words = say(key, **values).striptags()
    return f"{_RIGHT_TO_LEFT}{words}{_END}" if right_to_left() else words


def plain(message: Markup) -> str:
    """A message for a file or a terminal."""
    return message.striptags().translate(dict.fromkeys(range(0x2066, 0x206A)))


def number(value: float, decimals: int = 2) -> str:
    """A number with a true minus sign, which stays on its left, and none before zero."""
    return _signed(f"{value:z,.{decimals}f}")


def _signed(digits: str) -> str:
    if not digits.startswith("-"):
        return digits
    return f"{_LEFT_TO_RIGHT}−{digits[1:]}{_END}" if right_to_left() else f"−{digits[1:]}"


def trimmed(value: float) -> str:
    """A number that is usually whole, such as one tree's h."""
    return _signed(f"{value:z,.2f}".rstrip("0").rstrip("."))


def reading(score: float) -> str:
    """The key of the words for a score. The paper marks 0.6 and above as potential anomalies."""
    shown = round(score, 2)  # so that the words never contradict the number beside them
    bands = {"anomaly": 0.7, "potential": 0.6, "unclear": 0.45}
    return next((name for name, least in bands.items() if shown >= least), "ordinary")

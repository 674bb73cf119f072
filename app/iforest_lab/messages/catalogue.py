"""Everything that the lab says, looked up in a message catalogue."""

import re
import tomllib
from functools import cache, lru_cache, reduce
from numbers import Real
from operator import getitem
from typing import Any

from markupsafe import Markup

import iforest_assets
from iforest_lab.messages.preferences import current

# Unicode's isolates do what <bdi> does, and also work in attributes and on a canvas.
LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _OWN_DIRECTION, END_ISOLATE = map(chr, range(0x2066, 0x206A))


@cache
def catalogue(lang: str) -> dict[str, Any]:
    """All the messages of one language."""
    return tomllib.loads("\n".join(iforest_assets.read_all(f"messages/{lang}")))


def own_name(lang: str) -> str:
    """What a language calls itself. This reads one small file, not its whole catalogue."""
    return str(tomllib.loads(iforest_assets.read(f"messages/{lang}/lab.toml"))["language"]["name"])


@cache
def _message(lang: str, key: str) -> Any:
    try:
        message: Any = reduce(getitem, key.split("."), catalogue(lang))
    except KeyError:
        if lang == "en":
            raise KeyError(f"there is no message {key!r} in iforest_assets/messages/en") from None
        return _message("en", key)  # A translation may lag behind.
    if isinstance(message, dict):
        return message
    if catalogue(lang)["language"]["direction"] == "rtl":
        message = re.sub("<bdi>.*?</bdi>", _unbroken, message)
    return Markup(message.replace("<bdi>", LEFT_TO_RIGHT).replace("</bdi>", END_ISOLATE))


def _unbroken(marked: re.Match[str]) -> str:
    """A formula stays on one line, or the lines around it would put its halves out of order."""
    is_formula = re.search(" ([=≈≤≥+−×/]+|&[lg]t;) ", marked[0])
    return marked[0].replace(" ", "\N{NO-BREAK SPACE}") if is_formula else marked[0]


def right_to_left() -> bool:
    return bool(_message(current().lang, "language.direction") == "rtl")


def say(key: str, /, **values: object) -> Markup:
    """The message at a dotted key, as HTML. The values are escaped, so they stay text."""
    if all(isinstance(value, str | int | float) for value in values.values()):
        return _remembered(current().lang, key, **values)
    return _filled(current().lang, key, **values)


def _filled(lang: str, key: str, /, **values: object) -> Markup:
    message = _message(lang, key)
    if isinstance(message, dict):
        message = _message(lang, f"{key}.{_plural(values['count'], message)}")
    if "{" not in message:
        return message  # type: ignore[no-any-return]
    if right_to_left():
        values = {name: _Isolated(value) for name, value in values.items()}
    filled: Markup = message.format(**values)
    return filled


# A click leaves most of a page's sentences as they were. By type, since `str` is escaped.
_remembered = lru_cache(maxsize=4096, typed=True)(_filled)


class _Isolated:
    """A value that keeps its own direction within a right-to-left sentence."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __html_format__(self, spec: str) -> Markup:
        return Markup(f"{_OWN_DIRECTION}{{:{spec}}}{END_ISOLATE}").format(self._value)


def _plural(count: Any, forms: dict[str, str]) -> str:
    """Unicode's rules. A fraction takes "other", and so does a form that a message lacks."""
    form = "other"
    if isinstance(count, Real) and float(count) % 1 == 0:
        n = int(float(count))
        form = {0: "zero", 1: "one", 2: "two"}.get(n, "other")
        form = "few" if 3 <= n % 100 <= 10 else "many" if n % 100 >= 11 else form
    return form if form in forms else "other"


def label(key: str, /, **values: object) -> str:
    """The same as plain text for a plot, which itself always runs left to right."""
    words = say(key, **values).striptags()
    return f"{_RIGHT_TO_LEFT}{words}{END_ISOLATE}" if right_to_left() else words


def plain(message: Markup) -> str:
    """A message for a file or a terminal."""
    return message.striptags().translate(dict.fromkeys(range(0x2066, 0x206A)))

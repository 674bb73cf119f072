"""How a visitor wants the lab shown, whichever lesson is open."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import iforest_assets

LANGUAGES = sorted(iforest_assets.names("messages"), key=lambda code: code != "en")
CHOICES = {"lang": LANGUAGES, "theme": ["light", "dark"], "mode": ["study", "present", "embed"]}


class Preferences(NamedTuple):
    lang: str = "en"
    theme: str = "light"
    mode: str = "study"

    def link_fields(self) -> dict[str, str]:
        """Those that differ from the default."""
        return {k: v for k, v in self._asdict().items() if v != self._field_defaults[k]}


_current = ContextVar("preferences", default=Preferences())  # noqa: B039
current = _current.get


@contextmanager
def using(preferences: Preferences) -> Iterator[None]:
    """Words and colours follow these within the block, for this visitor alone."""
    token = _current.set(preferences)
    try:
        yield
    finally:
        _current.reset(token)

"""Telling the user that something cannot be done, in words that are chosen when it is shown."""

from typing import NamedTuple

from iforest_lab.messages.catalogue import plain, say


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

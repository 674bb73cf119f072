"""The room. It lives in memory alone, and knows a device only by a random name."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from markupsafe import Markup

from iforest_lab.room.class_forest import ClassForest
from iforest_lab.room.polls import Ballot, Poll


class Scene(NamedTuple):
    """What the lecturer is showing, in one language. Any phone may read all of it."""

    lesson: str
    link: str
    sentences: list[Markup]
    ballot: Ballot | None


class Room:
    """The lecturer's requests and the phones' come on different threads, so both take the lock."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.on_change: Callable[[bool], object] = lambda for_phones: None
        self.scenes: dict[str, Scene] = {}  # by language
        self.polls: defaultdict[str, Poll] = defaultdict(Poll)  # by ballot
        self.forest: ClassForest | None = None
        self.forest_key = ""  # which points and seed it was grown from
        self.is_cutting = False
        self.devices: Counter[str] = Counter()  # the open connections of each

    @contextmanager
    def changing(self, for_phones: bool = True) -> Iterator[None]:
        """The phones are told of the lecturer's changes, and the projector of theirs."""
        with self.lock:
            yield
        self.on_change(for_phones)

    @property
    def ballot(self) -> Ballot | None:
        return self.scenes["en"].ballot if self.scenes else None

    def join(self, device: str) -> None:
        with self.changing(for_phones=False):
            self.devices[device] += 1
            if self.forest and self.is_cutting:
                self.forest.deal(device)

    def leave(self, device: str) -> None:
        """Its vote and its tree stay, since it may only be asleep."""
        with self.changing(for_phones=False):
            self.devices -= Counter([device])

    def vote(self, device: str, key: str, option: str) -> None:
        """A vote that arrives late must not count for the next question, so it names its own."""
        with self.changing(for_phones=False):
            ballot = self.ballot
            if ballot and ballot.is_open and ballot.key == key and option in ballot.options:
                self.polls[key].vote(device, option)

    def cut(self, device: str, press: int) -> None:
        with self.changing(for_phones=False):
            if self.forest and self.is_cutting:
                self.forest.cut(device, press)

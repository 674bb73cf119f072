"""A tour is a list of stops. A stop is a link and some steps, and each step makes a new scene."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol
from urllib.parse import parse_qsl

from iforest_lab.messages import Notice
from iforest_lab.messages.preferences import Preferences
from iforest_lab.ui.curriculum import Curriculum
from iforest_lab.ui.lesson import Lesson

FIELDS = "tour", "at"  # of a link: which tour, and which of its scenes

type Step = tuple[str, *tuple[object, ...]]  # a lesson's action, with its arguments
CLICK: Step = ("advance", 1)
ANSWER: Step = ("predict", "")


class Guided(Protocol):
    """What a tour needs of the `Visit` that it leads."""

    curriculum: Curriculum
    lesson: Lesson
    notices: list[Notice]
    preferences: Preferences

    def show(self, lesson: Lesson) -> None: ...

    def keep_shown(self) -> None: ...


class Stop(NamedTuple):
    name: str
    link: str
    steps: tuple[Step, ...] = ()
    note: str = ""  # a lecturer's own. Those of the lab's tours are messages.

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.link))

    @property
    def lesson_key(self) -> str:
        return self.query["lesson"]


class Scene(NamedTuple):
    """A stop after some of its steps. Nothing else decides what it shows."""

    stop: Stop
    taken: int

    @property
    def name(self) -> str:
        """Counted within its stop, so that links outlast a change to the other stops."""
        return f"{self.stop.name}.{self.taken}" if self.taken else self.stop.name

    @property
    def next_step(self) -> Step | None:
        return next(iter(self.stop.steps[self.taken :]), None)


@dataclass(frozen=True)
class Tour:
    name: str  # as a link gives it
    stops: tuple[Stop, ...]
    minutes: tuple[int, ...] = ()  # when each stop begins, in a tour of the lab's own

    @property
    def is_own(self) -> bool:
        """Whether a lecturer made it."""
        return not self.minutes

    @cached_property
    def scenes(self) -> list[Scene]:
        return [Scene(stop, taken) for stop in self.stops for taken in range(len(stop.steps) + 1)]

    def place_of(self, name: str) -> int | None:
        """The index of the scene with this name."""
        return next((i for i, scene in enumerate(self.scenes) if scene.name == name), None)


def without_tour(query: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in query.items() if name not in FIELDS}

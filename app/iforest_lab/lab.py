"""One visitor's place in the lab: the open lesson, and the state of each that they have opened."""

from collections.abc import Mapping
from urllib.parse import parse_qsl

from iforest_lab import links
from iforest_lab.lessons import LESSONS, new_lesson
from iforest_lab.lessons.base import Lesson
from iforest_lab.preferences import CHOICES
from iforest_lab.text import Notice, RefusalError


class Lab:
    """Carries out what the page asks for. It knows nothing of how anything is drawn."""

    lesson: Lesson
    notices: list[Notice]

    def __init__(self, query: Mapping[str, str]) -> None:
        self._opened: dict[str, Lesson] = {}
        self._enter(*links.read(query))
        self.preferences, notices = links.read_preferences(query)
        self.notices += notices

    def handle(self, action: str, *arguments: object) -> None:
        """Change lesson, or pass the action on to the open one."""
        if action not in self.lesson.PASSIVE:
            self.notices = []
            self.lesson.interrupt(action)
        try:
            match action, arguments:
                case "dismiss", []:
                    pass
                case "prefer", [str(name), str(value)] if value in CHOICES.get(name, ()):
                    self.preferences = self.preferences._replace(**{name: value})
                case "reset", []:
                    self._enter(self.lesson.afresh(), [])
                case "open", [str(link)]:
                    self._open(dict(parse_qsl(link.removeprefix("?"))))
                case "visit", [str(key)] if key in LESSONS:
                    self._enter(self._opened.get(key) or new_lesson(key), [])
                case _:
                    if sequel := self.lesson.act(action, *arguments):
                        self._enter(sequel, [])
        except RefusalError as refusal:
            self.notices = [refusal.notice]

    def _open(self, query: Mapping[str, str]) -> None:
        """Follow a link, as the Back button does, but never at the cost of the user's own table."""
        known = self._opened.get(query.get("lesson", ""))
        self._enter(*((known, []) if known and known.irreplaceable else links.read(query)))

    def _enter(self, lesson: Lesson, notices: list[Notice]) -> None:
        self.lesson = self._opened[lesson.key] = lesson
        self.notices = notices

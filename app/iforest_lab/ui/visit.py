"""One visitor's place in the lab: the open lesson, and the state of each that they have opened."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from iforest_lab.messages import Notice, RefusalError
from iforest_lab.messages.preferences import CHOICES
from iforest_lab.tables.limits import USUAL_LIMITS, Limits
from iforest_lab.ui import links
from iforest_lab.ui.curriculum import Curriculum
from iforest_lab.ui.lesson import Lesson
from iforest_lab.ui.recorder import Recorder
from iforest_lab.ui.tours.guide import Guide
from iforest_lab.ui.tours.tour import without_tour


class Visit:
    """Carries out what the page asks for. It knows nothing of how anything is drawn."""

    lesson: Lesson
    notices: list[Notice]

    def __init__(
        self, curriculum: Curriculum, query: Mapping[str, str], limits: Limits = USUAL_LIMITS
    ) -> None:
        self.curriculum, self._limits = curriculum, limits
        self._opened: dict[str, Lesson] = {}
        self._carried: dict[str, Any] = {}
        self.recorder = Recorder()
        self._enter(*links.read(self.curriculum, without_tour(query)))
        self.guide = Guide(self)
        self.guide.follow(query)
        self.preferences, notices = links.read_preferences(query)
        self.notices += notices
        self.first_key = self.lesson.key

    def handle(self, action: str, *arguments: object) -> None:
        """Change lesson, or pass the action on to the open one."""
        if self.recorder.handle(self.lesson, action, *arguments):
            return
        if action not in self.lesson.PASSIVE:
            self.notices = []
            self.lesson.interrupt(action)
        if action in ("open", "visit"):
            self.lesson.leave(self._carried)
        lesson, is_guided = self.lesson, self.guide.takes(action)
        try:
            match action, arguments:
                case _ if is_guided:
                    self.guide.handle(action, *arguments)
                case "dismiss", []:
                    pass
                case "prefer", [str(name), str(value)] if value in CHOICES.get(name, ()):
                    self.preferences = self.preferences._replace(**{name: value})
                case "reset", []:
                    self._enter(self.lesson.afresh().ask(), [])
                case "open", [str(link)]:
                    query = dict(parse_qsl(link.removeprefix("?")))
                    self._open(without_tour(query))
                    self.guide.follow(query)
                case "visit", [str(key)] if key in self.curriculum.keys:
                    self._enter(self._opened.get(key) or self.curriculum.new_lesson(key).ask(), [])
                    self.lesson.arrive(self._carried)
                case "present", [str(key)] if key in self.curriculum.keys:
                    self.handle("prefer", "mode", "present")
                    self.handle("visit", key)
                case _:
                    if sequel := self.lesson.act(action, *arguments):
                        self._enter(sequel, [])
            if not is_guided:
                self.guide.notice(lesson, action, *arguments)
        except RefusalError as refusal:
            self.notices = [refusal.notice]
        self.notices += self.lesson.notices
        self.lesson.notices.clear()

    def show(self, lesson: Lesson) -> None:
        """Put a tour's scene on screen. It does not take the place of the user's own table."""
        if self.lesson.irreplaceable:
            self._opened[self.lesson.key] = self.lesson
        self.lesson, lesson.limits = lesson, self._limits

    def keep_shown(self) -> None:
        """After a tour, its last scene is the visitor's, unless their own table lies behind it."""
        known = self._opened.get(self.lesson.key)
        is_hidden = known and known.irreplaceable and not self.lesson.irreplaceable
        self._enter(known if known and is_hidden else self.lesson, [])

    def _open(self, query: Mapping[str, str]) -> None:
        """Follow a link, as the Back button does, but never at the cost of the user's own table."""
        known = self._opened.get(query.get("lesson", ""))
        if known and known.irreplaceable:
            self._enter(known, [])
        else:
            self._enter(*links.read(self.curriculum, query))

    def _enter(self, lesson: Lesson, notices: list[Notice]) -> None:
        self.lesson = self._opened[lesson.key] = lesson
        self.notices, lesson.limits = notices, self._limits

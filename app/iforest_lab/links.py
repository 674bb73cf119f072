"""A lesson's state as a link, and back. The fields are the lesson's declared settings."""

from collections.abc import Mapping
from urllib.parse import urlencode

from iforest_lab.lessons import LESSONS, new_lesson
from iforest_lab.lessons.base import Lesson
from iforest_lab.text import Notice, RefusalError

VERSION = "1"


def write(lesson: Lesson) -> str:
    """The query that brings this state back."""
    return "?" + urlencode({"v": VERSION, "lesson": lesson.key, **lesson.link_fields()})


def read(query: Mapping[str, str]) -> tuple[Lesson, list[Notice]]:
    """The lesson that a link describes. Each bad value gives a notice and the default."""
    notices = []
    if query.get("v", VERSION) != VERSION:
        notices.append(Notice("notice.version", {}))
    first = LESSONS[0]
    key = query.get("lesson", first)
    if key not in LESSONS:
        notices.append(_bad("lesson", key))
        key = first

    lesson = new_lesson(key)
    for name in lesson.settings():  # in declared order: earlier ones set the bounds of later ones
        if name in query:
            try:
                lesson.set(name, query[name])
            except RefusalError as refusal:
                if not refusal.notice.key.startswith("notice."):  # The rest depends on this value.
                    return lesson, [*notices, refusal.notice]
                notices.append(_bad(name, query[name]))
    return lesson, notices


def _bad(name: str, value: str) -> Notice:
    return Notice("notice.bad_link", {"name": name, "value": value[:40] + "…" * (len(value) > 40)})

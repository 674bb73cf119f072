"""A lesson's state as a link, and back. The fields are the lesson's declared settings."""

from collections.abc import Mapping
from urllib.parse import urlencode

from iforest_lab.messages import Notice, RefusalError
from iforest_lab.messages.preferences import CHOICES, Preferences
from iforest_lab.ui.curriculum import Curriculum
from iforest_lab.ui.lesson import Lesson, MissingError


def write(lesson: Lesson, wanted: Preferences | None = None) -> str:
    """The query that brings this state back."""
    shown = wanted.link_fields() if wanted else {}
    which = {"v": lesson.link_version, "lesson": lesson.key}
    which |= {"ask": 1} if lesson.is_asking else {}
    return "?" + urlencode({**which, **shown, **lesson.link_fields()})


def read(curriculum: Curriculum, query: Mapping[str, str]) -> tuple[Lesson, list[Notice]]:
    """The lesson that a link describes. Each bad value gives a notice and the default."""
    notices = []
    first = curriculum.first_for(query.keys() - CHOICES.keys())
    key = query.get("lesson", first)
    if key not in curriculum.keys:
        notices.append(_bad("lesson", key))
        key = first

    lesson = curriculum.new_lesson(key)
    *earlier, current = map(str, range(1, lesson.link_version + 1))
    if query.get("v") in earlier:
        query = lesson.upgraded(query)
    elif query.get("v", current) != current:
        notices.insert(0, Notice("notice.version", {}))
    # A link to a picture shows that picture, and a link to a lesson opens on its question.
    if query.get("ask") == "1" or not query.keys() & {"v", "ask", *lesson.settings()}:
        lesson.ask()
    for name in lesson.settings():  # in declared order: earlier ones set the bounds of later ones
        if name in query:
            try:
                lesson.set(name, query[name])
            except MissingError as missing:
                return lesson, [*notices, missing.notice]
            except RefusalError:
                notices.append(_bad(name, query[name]))
    lesson.notices.clear()  # They speak of what the learner has just done.
    return lesson, notices


def read_preferences(query: Mapping[str, str]) -> tuple[Preferences, list[Notice]]:
    """The language, theme and mode that a link asks for."""
    given = {name: query[name] for name in CHOICES if name in query}
    good = {name: value for name, value in given.items() if value in CHOICES[name]}
    return Preferences(**good), [_bad(name, given[name]) for name in given if name not in good]


def _bad(name: str, value: str) -> Notice:
    return Notice("notice.bad_link", {"name": name, "value": value[:40] + "…" * (len(value) > 40)})

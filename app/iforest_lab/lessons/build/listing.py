"""The code on the page, row by row, with what the learner has put into its blanks."""

import re
from typing import NamedTuple

from markupsafe import Markup, escape

from iforest_lab.lessons.build import calls, program
from iforest_lab.lessons.build.questions import LINES, QUESTIONS
from iforest_lab.lessons.build.state import Build

_BLANK = re.compile(r"«(\w+)»")
_KEYWORD = re.compile(r"\b(def|return|if|else|for|in|from|import)\b")


class Row(NamedTuple):
    indent: int
    before: Markup
    blank: str = ""  # the state of its blank, if it has one: "empty", "right" or "wrong"
    code: str = ""  # what is in the blank
    after: Markup = Markup()
    is_open: bool = False  # whether it is the blank that is being asked about


def of_step(lesson: Build) -> list[Row]:
    """The function that has the open blank, or the calls that the question is about."""
    if lesson.step in LINES:
        return of_function(lesson, LINES[lesson.step].function)
    return _rows(lesson, calls.code(lesson.step, lesson.option, lesson.seed, lesson.share))


def of_function(lesson: Build, name: str) -> list[Row]:
    marks = {line: f"«{line}»" for line in LINES}
    return _rows(lesson, program.filled(program.definition(name), marks))


def _rows(lesson: Build, source: str) -> list[Row]:
    return [_row(lesson, text) for text in source.splitlines()]


def _row(lesson: Build, text: str) -> Row:
    indent = len(text) - len(text.lstrip())
    before, *rest = _BLANK.split(text.lstrip())
    if not rest:
        return Row(indent, _highlighted(before))
    step, after = rest
    is_open = step == lesson.step
    option = "right" if lesson.is_solved(step) and not is_open else lesson.picked(step)
    # A wrong line runs only while its own question is open, so elsewhere it is not shown.
    if option is None or not (is_open or option == "right"):
        blank, code = "empty", "?"
    else:
        blank, code = "right" if option == "right" else "wrong", QUESTIONS[step].options[option]
    return Row(indent, _highlighted(before), blank, code, _highlighted(after), is_open)


def _highlighted(code: str) -> Markup:
    return Markup(_KEYWORD.sub(r"<b>\1</b>", str(escape(code))))

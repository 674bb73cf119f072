"""Finding a lesson's parts from its key."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # A snippet that imports one lesson's data has no use for the pages.
    from iforest_lab.ui.lesson import Lesson
    from iforest_lab.ui.text import Text
    from iforest_lab.ui.view import View


@dataclass(frozen=True, eq=False)
class Curriculum:
    """Each lesson is a folder of `package`, which is imported when the lesson is first opened.

    For "cuts", `state.py` has `Cuts`, `view.py` has `CutsView` and `text.py` has `CutsText`.
    """

    package: str
    parts: dict[str, list[str]]  # the keys of the lessons in each part
    implied: str  # the lesson of a link that has fields, but names none

    @cached_property
    def keys(self) -> list[str]:
        return [key for keys in self.parts.values() for key in keys]

    def first_for(self, fields: Collection[str]) -> str:
        """A bare address opens the first lesson."""
        return self.implied if fields else self.keys[0]

    def number(self, key: str) -> int:
        """Its place in the order, from 1."""
        return self.keys.index(key) + 1

    def after(self, key: str) -> str | None:
        return next(iter(self.keys[self.number(key) :]), None)

    def new_lesson(self, key: str) -> Lesson:
        """A lesson as it first opens."""
        lesson: Lesson = self._class(key, "state", "")()
        return lesson

    def new_view(self, key: str) -> View[Any]:
        view: View[Any] = self._class(key, "view", "View")()
        return view

    def text_of(self, lesson: Lesson) -> Text[Any]:
        text: Text[Any] = self._class(lesson.key, "text", "Text")(lesson)
        return text

    @cached_property
    def styles(self) -> list[str]:
        """Each lesson's `style.css`."""
        return [(files(self.package) / key / "style.css").read_text("utf-8") for key in self.keys]

    def _class(self, key: str, module: str, suffix: str) -> Any:
        name = key.title().replace("_", "") + suffix
        return getattr(import_module(f"{self.package}.{key}.{module}"), name)

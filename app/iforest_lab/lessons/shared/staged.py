"""A lesson whose question is about one experiment, which a guess then runs."""

import math
from collections.abc import Iterator, Mapping
from typing import ClassVar

from markupsafe import Markup

from iforest_lab.messages import number, say, trimmed
from iforest_lab.ui.lesson import Lesson, action


class StagedLesson(Lesson):
    """It asks with the settings `BEFORE` on screen, and a guess changes those in `AFTER`."""

    AFTER: ClassVar[Mapping[str, object]]

    @property
    def shows_reveal(self) -> bool:
        """Whether the answer to the question is on the page, at the top or further down."""
        return bool(self.question == "answered" or self.guess)

    @action
    def predict(self, option: str) -> None:
        was_asking = self.is_asking
        super().predict(option)
        if was_asking:
            self.set_up(**{**self.BEFORE, **self.AFTER})


def while_asking(lesson: StagedLesson) -> Iterator[Markup]:
    """The sentences under the picture, which explain the question's terms."""
    yield say(f"{lesson.key}.predict.terms")
    yield say("lab.guess_first")


def measured(time: float, decimals: int) -> str:
    """A result that the static site has stored has no time, until the visitor's own is in."""
    return "…" if math.isnan(time) else number(time, decimals)


def counted(noun: str, count: int) -> Markup:
    """A number with its noun, such as "1,024 points", for a sentence that has several."""
    return say(f"practice.count.{noun}", count=count, number=trimmed(count))

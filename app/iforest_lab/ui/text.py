"""What a lesson's page says about its state."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from markupsafe import Markup

from iforest_lab.messages import say
from iforest_lab.room.polls import Ballot
from iforest_lab.ui.lesson import Lesson


class Text[L: Lesson](ABC):
    """It chooses the sentences and works out their numbers, so that a template only lays them out.

    It is made afresh for each drawing of the page, and the lesson's `page.html` has it as `text`.
    """

    RIGHT_GUESS: ClassVar[str]  # the answer to the lesson's prediction: "a", "b" or "c"
    TELLS_WHILE_ASKING: ClassVar = False  # whether `status` knows to leave the answer out

    def __init__(self, lesson: L) -> None:
        self.lesson = lesson

    @abstractmethod
    def status(self) -> Iterator[Markup]:
        """The sentences under the picture, which say what has just happened."""

    @abstractmethod
    def reveal(self) -> Markup:
        """What the learner is told once they have made their prediction."""

    def ballot(self) -> Ballot | None:
        """The question that a room can vote on, while it or its answer is on the screen."""
        lesson = self.lesson
        if lesson.question == "closed":
            return None
        options = {option: say(f"{lesson.key}.predict.{option}") for option in "abc"}
        right = None if lesson.is_asking else self.RIGHT_GUESS
        return Ballot(lesson.key, say(f"{lesson.key}.predict.question"), options, right)

    def snippet_values(self) -> dict[str, object]:
        """What `snippet.txt` needs, besides `lesson`."""
        return {}

    @property
    def sentences(self) -> list[Markup]:
        """What stands under the picture."""
        if self.lesson.is_asking and not self.TELLS_WHILE_ASKING:
            return [say("lab.guess_first")]
        return list(self.status())

    @property
    def guess_outcome(self) -> str:
        return "right" if self.lesson.guess == self.RIGHT_GUESS else "wrong"

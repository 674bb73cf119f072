"""The story's words, and the parts of the picture that they label."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from iforest import Step
from iforest_lab.lessons.start import payments, view
from iforest_lab.lessons.start.games import GAMES, bound
from iforest_lab.lessons.start.payments import AMOUNT, ODD, ORDINARY, PAYMENTS, ROWS, TIME
from iforest_lab.lessons.start.state import SCENES, Start
from iforest_lab.messages import number, say
from iforest_lab.ui.text import Text

COLUMNS = {TIME: "time", AMOUNT: "amount"}
KINDS = {ODD: "odd", ORDINARY: "ordinary"}


class Payment(NamedTuple):
    number: int
    time: Markup
    amount: Markup
    kind: str  # "odd" or "ordinary", once the story has said so
    is_left: bool
    is_picked: bool
    dot: view.Box


class Question(NamedTuple):
    words: Markup
    answer: Markup


def written(column: int, value: int) -> Markup:
    """A time of day, or an amount."""
    if column == TIME:
        return Markup("{:02}:{:02}").format(*divmod(int(value), 60))
    return say("start.money", amount=value)


def named(row: int) -> dict[str, Markup]:
    return {name: written(column, PAYMENTS[row, column]) for column, name in COLUMNS.items()}


def questions(count: int) -> Markup:
    return say("start.questions", count=count)


class StartText(Text[Start]):
    def status(self) -> Iterator[Markup]:
        lesson = self.lesson
        match lesson.scene:
            case "pick":
                yield say("start.pick.text", count=len(PAYMENTS))
            case "answer":
                yield self.reveal()
                yield say("start.answer.next")
            case "odd_game" | "ordinary_game":
                yield self._game()
            case "odd_cuts" | "ordinary_cuts":
                yield say(f"start.{lesson.scene}.text", count=len(lesson.steps))
            case "ranking" if lesson.running:
                yield say("start.ranking.running")
            case "ranking":
                yield say("start.ranking.text", **named(ODD))
                hours = say("start.ranking.hours", count=payments.HOURS_EARLIER)
                yield say("start.ranking.why", hours=hours, count=payments.TIMES_USUAL)
            case _:
                yield say("start.onward.text")

    def reveal(self) -> Markup:
        """What is true of the visitor's pick, and which payment is the odd one."""
        row, odd = self.lesson.pick - 1, say("start.answer.odd", **named(ODD))
        if row in (-1, ODD):
            return odd
        if record := payments.RECORD_HOLDERS.get(row):
            return Markup(" ").join([say(f"start.answer.{record}"), odd])
        return Markup(" ").join([say("start.answer.alike", **named(payments.NEAREST[row])), odd])

    def _game(self) -> Markup:
        lesson = self.lesson
        if not lesson.asked:
            return say(f"start.{lesson.scene}.text", **named(lesson.target))
        if lesson.has_more_questions:
            step = lesson.steps[-1]
            out = step.rows_before - step.rows_left
            return say("start.game.left", count=out, left=step.rows_left)
        odd = questions(len(lesson.steps_for(ODD)))
        return say(f"start.{lesson.scene}.found", questions=questions(lesson.asked), odd=odd)

    @property
    def heading(self) -> Markup:
        lesson = self.lesson
        if lesson.asked:
            latest = self.asked[-1]
            return say("start.game.heading", question=latest.words, answer=latest.answer)
        if lesson.scene == "answer" and lesson.pick:
            return say("start.answer.right" if lesson.pick - 1 == ODD else "start.answer.other")
        return say(f"start.{lesson.scene}.heading")

    @property
    def button(self) -> Markup:
        if self.lesson.has_more_questions:
            return say("start.game.ask_again" if self.lesson.asked else "start.game.ask")
        if self.lesson.running:
            return say("start.ranking.skip")
        return say(f"start.{self.lesson.scene}.button", count=GAMES)

    @property
    def progress(self) -> list[bool]:
        """Whether each scene has been reached."""
        return [place <= self._place(self.lesson.scene) for place in range(len(SCENES))]

    @cached_property
    def asked(self) -> list[Question]:
        return [self._question(step) for step in self.lesson.steps]

    @property
    def cuts(self) -> list[tuple[view.Box, view.Box]]:
        """Each question's line on the plane, and the place of its number."""
        lines = view.cuts(self.lesson.steps)[0]
        return list(zip(lines, view.badges(lines), strict=True))

    @cached_property
    def payments(self) -> list[Payment]:
        lesson = self.lesson
        left, dots = lesson.is_left, view.dots(lesson)
        shows_pick = lesson.scene in ("answer", "ranking")
        return [
            Payment(
                number=row + 1,
                **named(row),
                kind=KINDS[row] if row in self._introduced else "",
                is_left=bool(left[row]),
                is_picked=shows_pick and row + 1 == lesson.pick,
                dot=dots[row],
            )
            for row in ROWS
        ]

    @property
    def counts(self) -> dict[str, Markup | None]:
        """For the legend: the questions that each marked payment has taken so far."""
        lesson = self.lesson
        counts: dict[str, Markup | None] = dict.fromkeys(KINDS[row] for row in self._introduced)
        if lesson.is_game or lesson.picture == "plane":
            for row in self._introduced:
                steps = lesson.steps if row == lesson.target else lesson.steps_for(row)
                counts[KINDS[row]] = questions(len(steps))
        return counts

    @property
    def cell(self) -> view.Box:
        """What the cuts leave of the plane."""
        return view.cuts(self.lesson.steps)[1]

    @property
    def ticks(self) -> list[tuple[str, Markup, view.Box]]:
        return [
            (COLUMNS[column], written(column, value), view.tick(column, value))
            for column, values in view.TICKS.items()
            for value in values
        ]

    @property
    def bars(self) -> list[tuple[Payment, str, view.Box]]:
        """In the table's order, so that each keeps its element and slides to its place."""
        averages = (number(average, 1) for average in self.lesson.averages)
        return list(zip(self.payments, averages, view.bars(self.lesson), strict=True))

    @property
    def ranking_description(self) -> Markup:
        averages = self.lesson.averages
        return Markup(" ").join(
            say("start.ranking.entry", average=number(averages[row], 1), **named(row))
            for row in self.lesson.ranking
        )

    @property
    def _introduced(self) -> list[int]:
        place = self._place(self.lesson.scene)
        firsts = {ODD: "answer", ORDINARY: "ordinary_game"}
        return [row for row, scene in firsts.items() if place >= self._place(scene)]

    @staticmethod
    def _place(scene: str) -> int:
        return list(SCENES).index(scene)

    @staticmethod
    def _question(step: Step) -> Question:
        words = say(f"start.game.{COLUMNS[step.column]}", value=written(step.column, bound(step)))
        return Question(words, say("start.game.no" if step.side == "left" else "start.game.yes"))

"""What the page says about the four forests, and about the cut being replayed."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from iforest_lab import sets
from iforest_lab.lessons.family import forests
from iforest_lab.lessons.family.forests import METHODS
from iforest_lab.lessons.family.shapes import PLACES
from iforest_lab.lessons.family.state import Family
from iforest_lab.messages import number, percent, say, trimmed
from iforest_lab.plots import theme
from iforest_lab.ui.text import Text


class Milestone(NamedTuple):
    """A method on the timeline. Its demonstration is an action, and also a link."""

    year: int
    method: str
    link: str
    action: str
    arguments: list[str]


def _in_this_lesson(year: int, method: str, data: str, fields: str) -> Milestone:
    link = f"?lesson=family&data={data}&method={method}&{fields}"
    return Milestone(year, method, link, "show", [method, data])


def _in_streams(year: int, method: str, fields: str) -> Milestone:
    link = f"?lesson=streams&{fields}"
    return Milestone(year, method, link, "open", [link])


def _counted(noun: str, count: int) -> Markup:
    return say(f"family.real.{noun}", count=count, number=trimmed(count))


class Comparison(NamedTuple):
    """A method's AUC on real data, beside the standard forest's."""

    auc: str = "…"
    percent: float = 0
    change: str = ""
    worse: bool = False


class FamilyText(Text[Family]):
    RIGHT_GUESS = "a"
    TELLS_WHILE_ASKING = True
    TIMELINE = (
        _in_this_lesson(2008, "standard", "two_blobs", "level=0"),
        _in_this_lesson(2010, "sciforest", "clusters", "level=1&cut=1"),
        _in_streams(2011, "half_space", "step=140"),
        _in_streams(2013, "windowed", "data=quiet&injected=drift84&step=140"),
        _in_this_lesson(2016, "random_cut", "wave", "level=1&tree=5&cut=1"),
        _in_this_lesson(2018, "extended", "blob", "level=1"),
    )

    def status(self) -> Iterator[Markup]:
        pictures = self.lesson.pictures
        if self.lesson.is_asking:
            yield say("family.status.asking")
        elif self.lesson.cut:
            yield from self._latest_cut()
        elif pictures.done:
            yield from self._maps()
        else:
            yield say("lab.cancelled" if pictures.cancelled else "family.status.drawing")

    def _latest_cut(self) -> Iterator[Markup]:
        lesson, step = self.lesson, self.lesson.steps[self.lesson.cut - 1]
        cut = {"cut": lesson.cut, "threshold": number(step.threshold)}
        if step.weights:
            a, b = lesson.weights
            sign = "−" if b < 0 else "+"
            yield say("family.status.oblique", a=number(a), sign=sign, b=number(abs(b)), **cut)
        else:
            yield say("family.status.straight", column=say(f"axes.plain.short{step.column}"), **cut)
        if lesson.method == "random_cut":
            sides = lesson.sides
            side = "long" if sides[step.column] == sides.max() else "short"
            yield say(f"family.status.{side}_side", share=percent(sides[step.column] / sides.sum()))
        if step.rows_left == step.rows_before:
            yield say("family.status.missed", count=step.rows_before)
        else:
            yield say("family.status.left", left=step.rows_left, before=step.rows_before)
        if lesson.method == "sciforest" and abs(step.value - step.threshold) > step.high - step.low:
            yield say("family.status.uncounted")
        if lesson.done:
            yield say("family.status.leaf", count=lesson.cut)

    def _maps(self) -> Iterator[Markup]:
        """What the standard forest makes of A and B, and then the forest that mends it."""
        lesson = self.lesson
        yield say(f"family.status.{lesson.data}", **self._at_places("standard"))
        if "blob" in lesson.data:
            key = "family.status.tilted" if lesson.level else "family.status.untilted"
            yield say(key, **self._at_places("extended"))
        else:
            yield say("family.status.sciforest", **self._at_places("sciforest"))

    def reveal(self) -> Markup:
        a, b = map(number, self.lesson.ghost)
        return say("family.predict.reveal", a=a, b=b)

    def snippet_values(self) -> dict[str, object]:
        lesson = self.lesson
        return {"name": METHODS[lesson.method].__name__, "places": list(PLACES[lesson.data])}

    def places(self, method: str) -> list[tuple[str, float, str]]:
        """The letter, score and colour of A and of B, once the method's map is in."""
        if not (picture := self.lesson.pictures.of.get(method)):
            return []
        colours = map(theme.score_colour, forests.shade(method, picture.at_places))
        return list(zip("AB", picture.at_places, colours, strict=True))

    def map_plot(self, method: str) -> Markup:
        if method not in self.lesson.pictures.of:
            return say("lab.working")
        name = say(f"family.method.{method}")
        return say("family.map_plot", method=name, **self._at_places(method))

    @property
    def plane_plot(self) -> Markup:
        lesson = self.lesson
        if lesson.is_asking:
            return say("family.asking_plot")
        left, x, y = lesson.shown.size[lesson.path[lesson.cut]], lesson.x, lesson.y
        return say("family.plane_plot", cut=lesson.cut, left=left, x=number(x, 1), y=number(y, 1))

    def comparison(self, method: str) -> Comparison:
        aucs = self.lesson.aucs.of
        if method not in aucs:
            return Comparison()
        change = round(aucs[method], 2) - round(aucs["standard"], 2)  # as they are shown
        signed = "" if method == "standard" else "+" * (change > 0) + number(change)
        return Comparison(
            number(aucs[method]), round(100 * aucs[method], 1), signed, change < -0.025
        )

    @property
    def comparison_note(self) -> Markup:
        entry = sets.SETS[self.lesson.real]
        return say(
            "family.real.method_note",
            rows=_counted("rows", min(entry.rows, forests.REAL_ROWS)),
            trees=_counted("trees", forests.REAL_TREES),
            sample=_counted("rows", forests.PSI),
            credit=entry.credit,
            licence=entry.licence,
        )

    def _at_places(self, method: str) -> dict[str, str]:
        a, b = self.lesson.pictures.of[method].at_places
        return {"a": number(a), "b": number(b)}

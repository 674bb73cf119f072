"""The words of the tours' menu and of the speaker's notes."""

from typing import NamedTuple

from markupsafe import Markup, escape

from iforest_lab.messages import say, trimmed
from iforest_lab.ui.tours import own
from iforest_lab.ui.tours.guide import ANSWERING, Guide
from iforest_lab.ui.tours.plans import TOURS
from iforest_lab.ui.tours.tour import Guided, Scene, Stop, Tour


class Entry(NamedTuple):
    """One stop in the outline of a tour."""

    title: Markup
    place: int  # of its first scene
    minute: int | None
    is_current: bool


class MenuText:
    """What can be started."""

    NAMES = tuple(TOURS)

    def __init__(self, visit: Guided, guide: Guide) -> None:
        self.tour = TourText(visit, guide, guide.tour) if guide.tour else None
        self._problems = guide.problems

    @property
    def limits(self) -> Markup:
        return say("tours.limits", links=own.MAX_LINKS, characters=trimmed(own.MAX_PACKED))

    @property
    def problems(self) -> list[Markup]:
        said = [(line, say(notice.key, **notice.values)) for line, notice in self._problems]
        return [say("tours.problem.line", line=n, why=why) if n else why for n, why in said]


class TourText:
    """Where the lecturer is in a tour, and what comes next."""

    def __init__(self, visit: Guided, guide: Guide, tour: Tour) -> None:
        self._visit, self._tour = visit, tour
        self._scene = tour.scenes[guide.place]
        self.number, self.total = guide.place + 1, len(tour.scenes)
        self.is_first, self.is_last = self.number == 1, self.number == self.total
        self.is_detour = not guide.is_leading

    @property
    def name(self) -> Markup:
        return say("tours.own" if self._tour.is_own else f"tours.named.{self._tour.name}.name")

    @property
    def position(self) -> Markup:
        return say("tours.position", number=self.number, total=self.total)

    @property
    def as_list(self) -> str:
        return own.to_list(self._tour) if self._tour.is_own else ""

    @property
    def title(self) -> Markup:
        return self._title(self._scene.stop)

    @property
    def note(self) -> Markup:
        stop = self._scene.stop
        return escape(stop.note) if self._tour.is_own else say(f"tours.stop.{stop.name}.note")

    @property
    def on_screen(self) -> Markup:
        """The sentences under the picture, which the lecturer may have their back to."""
        return Markup(" ").join(self._visit.curriculum.text_of(self._visit.lesson).sentences)

    @property
    def answer(self) -> Markup | None:
        """To the question that the room is voting on."""
        lesson = self._visit.lesson
        if not lesson.is_asking:
            return None
        right = self._visit.curriculum.text_of(lesson).RIGHT_GUESS
        return say("lab.the_answer", answer=say(f"{lesson.key}.predict.{right}"))

    @property
    def next_click(self) -> Markup:
        if self.is_detour:
            return say("tours.next.detour")
        if self.is_last:
            return say("tours.next.none")
        if not (step := self._scene.next_step):
            return say("tours.next.stop", title=self._title(self._tour.scenes[self.number].stop))
        if step[0] in ANSWERING:
            return say("tours.next.answer")
        if step[0] in ("cut_once", "play", "drag"):
            return say(f"tours.next.{step[0]}")
        stop, taken = self._scene
        return say("tours.next.step", number=taken + 1, total=len(stop.steps))

    @property
    def outline(self) -> list[Entry]:
        tour = self._tour
        minutes = tour.minutes or (None,) * len(tour.stops)
        return [
            Entry(
                self._title(stop),
                tour.scenes.index(Scene(stop, 0)),
                minute,
                stop is self._scene.stop,
            )
            for stop, minute in zip(tour.stops, minutes, strict=True)
        ]

    def _title(self, stop: Stop) -> Markup:
        if self._tour.is_own:
            return say("tours.own_stop", number=stop.name, lesson=say(f"{stop.lesson_key}.name"))
        return say(f"tours.stop.{stop.name}.title")

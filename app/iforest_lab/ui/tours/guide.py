"""Leading one visit through a tour."""

from collections.abc import Mapping
from urllib.parse import urlencode

from iforest_lab.messages import Notice, RefusalError
from iforest_lab.ui import links
from iforest_lab.ui.lesson import Lesson
from iforest_lab.ui.tours import own
from iforest_lab.ui.tours.plans import TOURS
from iforest_lab.ui.tours.tour import Guided, Scene, Step, Stop, Tour

ANSWERING = "predict", "commit", "choose"  # the actions with which lessons take a guess
_HARMLESS = "dismiss", "answer", "open"  # They leave a scene as it is, or follow a link.


class Guide:
    """Going back undoes nothing: the scene is made again from its stop's link and steps."""

    def __init__(self, visit: Guided) -> None:
        self._visit = visit
        self.tour: Tour | None = None
        self.place = 0  # among the tour's scenes
        self.problems: list[own.Problem] = []  # of the list that was last pasted
        self._staged: Lesson | None = None  # the scene's lesson, until the lecturer changes it
        self._waiting: list[Step] = []  # steps that need long work to be done first
        self._is_animated = False
        self._guesses: dict[Scene, Step] = {}  # entered in place of the step after a scene
        self._left: dict[Scene, dict[str, object]] = {}  # each scene's settings when it was left

    @property
    def scene(self) -> Scene | None:
        return self.tour.scenes[self.place] if self.tour else None

    @property
    def is_leading(self) -> bool:
        """False on a detour to another lesson, which the clicker then steps as usual."""
        return self.scene is not None and self.scene.stop.lesson_key == self._visit.lesson.key

    @property
    def is_staged(self) -> bool:
        """Whether the screen shows the scene as the tour has it."""
        return self._visit.lesson is self._staged

    @property
    def withholds_answer(self) -> bool:
        """Whether the next click does something other than answer the open question."""
        step = self.scene.next_step if self.scene else None
        is_answer = step is not None and step[0] in ANSWERING
        return self.is_leading and self._visit.lesson.is_asking and not is_answer

    @property
    def link_ending(self) -> str:
        """What the tour adds to the lesson's link."""
        if not (self.tour and self.scene):
            return ""
        return "&" + urlencode({"tour": self.tour.name, "at": self.scene.name})

    def follow(self, query: Mapping[str, str]) -> None:
        """Take up the tour of a link, whose lesson has just been opened, or else leave the tour."""
        visit = self._visit
        self.tour, self._staged, self._waiting = None, None, []
        if "tour" not in query:
            return
        try:
            tour = self._named(query["tour"])
        except RefusalError as refusal:
            visit.notices.append(refusal.notice)
            return
        place = tour.place_of(query.get("at", tour.scenes[0].name))
        if place is None:
            visit.notices.append(Notice("tours.no_scene", {}))
        self.tour, self.place = tour, place or 0
        linked, notices = visit.lesson, visit.notices.copy()
        self._stage(tour.scenes[self.place])
        # The link's own picture wins. It differs if the lecturer had changed something.
        if "lesson" in query and (notices or links.write(linked) != links.write(visit.lesson)):
            visit.show(linked)
            visit.notices, self._staged, self._waiting = notices, None, []

    def takes(self, action: str) -> bool:
        """Whether an action is the tour's rather than the lesson's."""
        if action == "reset":
            return self.is_leading and not self._visit.lesson.irreplaceable
        return action == "tour" or (action == "advance" and self.is_leading)

    def handle(self, action: str, *arguments: object) -> None:
        self.problems = []
        match (*arguments,) if action == "tour" else (action, *arguments):
            case "start", str(name):
                self._start(self._named(name))
            case "make", str(text):
                tour, self.problems = own.from_list(self._visit.curriculum, text)
                if tour:
                    self._start(tour)
            case "advance", (1 | -1) as by if self.tour:
                self._advance(self.tour, int(by))
            case "within", (1 | -1) as by if self.tour:
                self._step_lesson(self.tour, int(by))
            case "go", int(place) if self.tour and 0 <= place < len(self.tour.scenes):
                self._go(self.tour, place)
            case ("reset",) if self.tour:
                self._go(self.tour, self.place)
            case ("end",):
                self.tour, self._staged, self._waiting = None, None, []
                self._visit.keep_shown()
            case _:
                raise RefusalError("notice.no_action")

    def notice(self, lesson: Lesson, action: str, *arguments: object) -> None:
        """Keep up with an action that was not the tour's, and was made in this lesson."""
        if action == "work":
            self._take_steps()
        elif action not in (*lesson.PASSIVE, *_HARMLESS):
            scene, is_staged = self.scene, lesson is self._staged
            step = scene.next_step if scene else None
            if scene and step and is_staged and step[0] == action and action in ANSWERING:
                # The room's guess has shown the answer, so the next click need not.
                self._guesses[scene] = (action, *arguments)
                self.place += 1
            else:
                self._staged, self._waiting = None, []

    def _named(self, name: str) -> Tour:
        if name.startswith(own.PREFIX):
            return own.from_name(self._visit.curriculum, name)
        if name not in TOURS:
            raise RefusalError("tours.unknown", name=name[:40], names=" · ".join(TOURS))
        return TOURS[name]

    def _start(self, tour: Tour) -> None:
        self._visit.preferences = self._visit.preferences._replace(mode="present")
        self.tour, self._staged, self._guesses, self._left = tour, None, {}, {}
        self._go(tour, 0)

    def _advance(self, tour: Tour, by: int) -> None:
        scene, place = tour.scenes[self.place], self.place + by
        if not 0 <= place < len(tour.scenes):
            return
        is_intact = self.is_staged and not self._is_animated
        if by > 0:
            self._guesses.pop(scene, None)
            is_whole = is_intact and not self._waiting
            self._left[scene] = self._visit.lesson.link_fields() if is_whole else {}
        if (
            by > 0 and is_intact and scene.next_step
        ):  # This keeps the work that the lesson has done.
            self.place = place
            self._waiting.append(scene.next_step)
            self._take_steps(animate=True)
        else:
            self._go(tour, place, animate=by > 0)
        if by < 0 and not self._waiting:
            # A step can depend on what long work had finished, as the benchmark's table does.
            lesson, left = self._visit.lesson, self._left.get(tour.scenes[place], {})
            lesson.set_up(**{k: v for k, v in left.items() if getattr(lesson, k) != v})

    def _step_lesson(self, tour: Tour, by: int) -> None:
        """A lesson's own button stays in its lesson. The tour keeps up if it does the same."""
        step = tour.scenes[self.place].next_step
        if by > 0 and self.is_staged and step and step[0] in ("advance", *ANSWERING):
            self._advance(tour, by)
        else:
            self._staged, self._waiting = None, []
            self._visit.lesson.act("advance", by)

    def _go(self, tour: Tour, place: int, animate: bool = False) -> None:
        left = self._visit.lesson
        entry = left.history_entry + (not self.is_staged)  # Back returns to a changed scene.
        self.place = place
        self._stage(tour.scenes[place], animate)
        self._visit.lesson.history_entry = entry

    def _stage(self, scene: Scene, animate: bool = False) -> None:
        self._staged, notices = links.read(self._visit.curriculum, scene.stop.query)
        self._visit.show(self._staged)
        self._visit.notices += notices
        self._waiting = self._steps(scene.stop)[: scene.taken]
        self._is_animated = False
        self._take_steps(animate)

    def _steps(self, stop: Stop) -> list[Step]:
        return [self._guesses.get(Scene(stop, i), step) for i, step in enumerate(stop.steps)]

    def _take_steps(self, animate: bool = False) -> None:
        """An animation is played only if the last step starts it. Any other is run to its end."""
        while (lesson := self._staged) and self._waiting:
            try:
                lesson.act(*self._waiting[0])
            except RefusalError:
                if lesson.job:  # A table has no next row until it has been ranked.
                    return
            del self._waiting[0]
            while lesson.running and (self._waiting or not animate):
                lesson.act("tick")
            self._is_animated = lesson.running

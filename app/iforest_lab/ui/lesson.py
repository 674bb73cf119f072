"""A lesson's state: its settings, the actions that change them, and what is derived from them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import param

from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.compute.sweeps import Sweep, Task
from iforest_lab.messages import Notice, RefusalError
from iforest_lab.room.class_forest import ClassForest
from iforest_lab.tables.limits import USUAL_LIMITS
from iforest_lab.ui import checks

TRANSIENT = -1  # the precedence of a parameter that is not a setting, and so not in the link
MAX_SEED = 999_999


class MissingError(RefusalError):
    """A setting names something that is not here, so the settings after it mean nothing."""


class Animation(NamedTuple):
    """A replay that can be saved as a GIF: one setting, and its value in each frame."""

    setting: str
    values: Sequence[int]
    pause: int = 750  # milliseconds for each frame


def choice(options: Iterable[str], **more: Any) -> param.Selector[str]:
    """A setting that is one of these words: the first, unless a default is given."""
    selector: param.Selector[str] = param.Selector(objects=list(options), **more)
    return selector


def action[F: Callable[..., Lesson | None]](method: F) -> F:
    """Let the page call this method. If it returns a lesson, the lab moves on to that."""
    method.is_action = True  # type: ignore[attr-defined]
    return method


class derived[T]:
    """A property that is worked out again only when a parameter that it depends on changes."""

    def __init__(self, compute: Callable[[Any], T], names: tuple[str, ...]) -> None:
        self._compute, self._names, self.__doc__ = compute, names, compute.__doc__

    def __get__(self, lesson: Lesson | None, owner: type) -> T:
        if lesson is None:
            return self  # type: ignore[return-value]
        key = [getattr(lesson, name) for name in self._names]
        if self not in lesson.memo or lesson.memo[self][0] != key:
            lesson.memo[self] = key, self._compute(lesson)
        value: T = lesson.memo[self][1]
        return value


def derived_from[T](*names: str) -> Callable[[Callable[[Any], T]], derived[T]]:
    """Decorate a method as `derived` from these parameters."""
    return lambda compute: derived(compute, names)


class Lesson(param.Parameterized):
    """A setting is declared once, as a parameter: its control, link field and bounds follow."""

    key: ClassVar[str]
    link_version: ClassVar = 1  # It rises when a field of the lesson's link changes its meaning.
    # actions that interrupt nothing
    PASSIVE: ClassVar = {"tick", "work", "point_at", "prefer", "recall_answers"}

    ASKS: ClassVar = True  # whether it opens on its prediction, with the answer out of sight
    BEFORE: ClassVar[Mapping[str, object]] = {}  # the settings on screen while it asks
    WHILE_ASKING: ClassVar[set[str]] = set()  # actions that leave the question open
    HAS_EXERCISES: ClassVar = True  # things to try, check questions, a snippet and the glossary

    seed = param.Integer(default=0, bounds=(0, MAX_SEED))
    running = param.Boolean(default=False, precedence=TRANSIENT)
    guess = choice(["", "a", "b", "c"], precedence=TRANSIENT)
    question = choice(["closed", "open", "answered"], precedence=TRANSIENT)

    def __init__(self, **settings: object) -> None:
        self.memo: dict[object, tuple[list[object], Any]] = {}
        self._sweeps: dict[object, Sweep[Any, Any]] = {}  # the latest of each experiment
        self.answers: dict[int, str] = {}  # to the check questions
        self.outbox: list[dict[str, str]] = []  # pieces of a download, for the next answer
        self.notices: list[Notice] = []  # for the next answer too
        self.history_entry = 0  # It rises when the Back button should return to what was before.
        self.limits = USUAL_LIMITS  # of any table that the visitor brings
        super().__init__()  # type: ignore[no-untyped-call]
        self.set_up(**settings)

    @classmethod
    def settings(cls) -> list[str]:
        """The names of the settings, in declared order."""
        return [name for name in cls.param if name != "name" and cls.param[name].precedence is None]

    @property
    def tries(self) -> list[str]:
        """Its things to try: each action that is named `try_...`, in declared order."""
        return [name.removeprefix("try_") for name in vars(type(self)) if name.startswith("try_")]

    def link_fields(self) -> dict[str, object]:
        """Every setting is written out, so that a link survives a change of defaults."""
        values = {name: getattr(self, name) for name in self.settings()}
        return {
            name: float(v) if type(self.param[name]) is param.Number else v
            for name, v in values.items()
            if v != ""
        }

    def upgraded(self, fields: Mapping[str, str]) -> Mapping[str, str]:
        """The fields of a link of an earlier version, as this version spells them."""
        return fields

    @property
    def is_asking(self) -> bool:
        """Until the learner guesses, asks, or starts to experiment."""
        return bool(self.question == "open")

    @property
    def hides_answer(self) -> bool:
        return self.is_asking

    def ask(self) -> Self:
        self.set_up(**self.BEFORE)
        self.question = "open" if self.ASKS else "closed"
        return self

    @property
    def irreplaceable(self) -> bool:
        """Whether it holds something that its link does not."""
        return False

    @property
    def is_private(self) -> bool:
        """Whether its link and its sentences must be kept from a class that follows it."""
        return False

    @property
    def class_forest_key(self) -> str:
        """If it has trees to hand out to a class, a name that changes whenever they do."""
        return ""

    def class_forest(self) -> ClassForest | None:
        return None

    @property
    def keepsake(self) -> dict[str, object] | None:
        """What the browser must keep to bring that back: see static/page/keeping.js."""
        return None

    @property
    def tick_after(self) -> int | None:
        """Milliseconds until the page should call `tick`, during an animation."""
        return None

    @property
    def animation(self) -> Animation | None:
        """Its replay, if it has one. The frames must not depend on the setting that they change."""
        return None

    @property
    def jobs(self) -> list[Job[Any]]:
        """The long work that this state calls for. A `derived` job is dropped when stale."""
        return []

    @property
    def job(self) -> Job[Any] | None:
        """The next one that wants time."""
        return next((job for job in self.jobs if job.pending), None)

    def sweep_of[K, T](
        self, experiment: Callable[..., Steps[T]], tasks: Mapping[K, Task]
    ) -> Sweep[K, T]:
        """A job for these named tasks. What it has in common with the last one is not run again."""
        last = self._sweeps.get(experiment)
        sweep = self._sweeps[experiment] = Sweep(experiment, tasks, last.by_task if last else {})
        return sweep

    def afresh(self) -> Lesson:
        """The lesson as it first opens."""
        return type(self)()

    def leave(self, carried: dict[str, Any]) -> None:
        """Put down what other lessons may want of the learner's own data."""

    def arrive(self, carried: dict[str, Any]) -> None:
        """Take up what other lessons have put down."""

    def next_stop[T](self, stops: Sequence[T], value: Any, by: int) -> T:
        """The next of some ascending stops after a value, or before it, or else the end."""
        beyond = [stop for stop in stops[::by] if (stop - value) * by > 0]
        return beyond[0] if beyond else stops[::by][-1]

    def set_up(self, **settings: object) -> None:
        """Apply settings one by one, so that each can change the bounds of the next."""
        for name, value in settings.items():
            setattr(self, name, value)

    def act(self, name: str, *arguments: object) -> Lesson | None:
        """Carry out an action by name."""
        method = getattr(type(self), name, None)
        if method is None or not hasattr(method, "is_action"):
            raise RefusalError("notice.no_action")
        if self.is_asking and (name, *arguments) == ("advance", 1):
            self.predict("")
            return None
        sequel: Lesson | None = method(self, *arguments)
        if self.is_asking and name not in {*self.PASSIVE, *self.WHILE_ASKING, "answer", "cancel"}:
            self.question = "closed"
        return sequel

    def interrupt(self, next_action: str) -> None:
        """Whatever the learner does next stops an animation."""
        if next_action != "play":
            self.running = False

    def advance(self, by: int) -> None:
        """What a presenter's clicker does: one step on (1) or back (-1). Make it an `action`."""
        raise NotImplementedError

    @action
    def predict(self, option: str) -> None:
        """Take the learner's guess, or none, and show the answer."""
        self.set("guess", option)
        if self.is_asking:
            self.question = "answered"

    @action
    def close_question(self) -> None:
        self.question = "closed"

    @action
    def answer(self, question: int, option: str) -> None:
        if question in checks.QUESTIONS and option in checks.OPTIONS:
            self.answers[question] = option

    @action
    def recall_answers(self, answers: Iterable[tuple[int, str]]) -> None:
        """Take back those that the browser has kept: see static/page/answers.js."""
        for question, option in answers:
            if question not in self.answers:
                self.answer(question, option)

    @action
    def work(self) -> None:
        """Give long work a slice of time. The page asks again for as long as there is any."""
        if job := self.job:
            job.advance()

    @action
    def cancel(self, cancelled: bool = True) -> None:
        """Stop the long work, or carry on with it."""
        for job in self.jobs:
            job.cancelled = cancelled and not job.done

    @action
    def next_seed(self) -> None:
        """Draw everything random afresh."""
        self.seed = (self.seed + 1) % (MAX_SEED + 1)

    @action
    def set(self, name: str, text: str) -> None:
        """Change a setting to a value typed in a link or a control."""
        if name not in (*self.settings(), "guess"):
            raise RefusalError("notice.no_action")
        try:
            setattr(self, name, self._parse(name, text))
        except ValueError as error:
            low, high = getattr(self.param[name], "bounds", None) or (None, None)
            key = "notice.bad_value" if low is None else "notice.out_of_range"
            raise RefusalError(key, low=low, high=high) from error

    def _parse(self, name: str, text: str) -> object:
        parameter = self.param[name]
        if isinstance(parameter, param.Integer):
            return int(text)
        if isinstance(parameter, param.Number):
            if not math.isfinite(float(text)):
                raise ValueError(text)
            return float(text)
        return text

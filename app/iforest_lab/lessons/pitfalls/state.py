"""Commit to an answer, see the experiment, then turn its knob."""

import re
from typing import Any

import param

from iforest import IsolationForest
from iforest_lab.compute.jobs import Job
from iforest_lab.compute.sweeps import Sweep, this_first
from iforest_lab.lessons.pitfalls import experiments
from iforest_lab.lessons.pitfalls.beliefs import BELIEFS, Belief, conventions, scene
from iforest_lab.lessons.pitfalls.experiments import Scene
from iforest_lab.messages import RefusalError, label, number, trimmed
from iforest_lab.ui.lesson import Lesson, action, choice, derived_from

OPEN, SKIPPED = "-", "x"


class Pitfalls(Lesson):
    """Until a belief is answered, only the starting point of its experiment is shown."""

    key = "pitfalls"
    ASKS = False  # Each belief asks its own question.

    picks = param.String(default=OPEN * len(BELIEFS), doc="a, b, c, x or - for each belief.")
    belief = choice(BELIEFS)
    knob = param.Integer(default=0, bounds=(0, 0), doc="Which stop, once there is an answer.")
    typed = param.Number(default=0, bounds=(0, 1), doc="A score to convert, or 0 for the star's.")

    @property
    def current(self) -> Belief:
        return BELIEFS[self.belief]

    @property
    def given(self) -> dict[str, str]:
        """The answer to each belief."""
        return dict(zip(BELIEFS, self.picks, strict=True))

    @property
    def revealed(self) -> bool:
        return self.given[self.belief] != OPEN

    @property
    def stop(self) -> int:
        """The stop that is on screen."""
        return int(self.knob) if self.revealed else self.current.start

    @property
    def scenes(self) -> dict[int, Scene]:
        """Those that may be shown, by stop, as far as they have been run."""
        return dict(sorted(self.runs.of.items()))

    @property
    def scene(self) -> Scene | None:
        return self.scenes.get(self.stop)

    @derived_from("belief", "seed", "revealed", "stop")
    def runs(self) -> Sweep[int, Scene]:
        stops = this_first(range(len(self.current.stops) if self.revealed else 0), self.stop)
        return self.sweep_of(scene, {stop: (self.belief, stop, self.seed) for stop in stops})

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.runs]

    @property
    def converted(self) -> dict[str, float]:
        """One score as each library would give it."""
        if self.belief != "libraries" or not self.revealed or not self.scene:
            return {}
        # From the digits that are shown, so that the reader's own subtraction agrees.
        score = round(float(self.typed or self.scene.figures["score"]), self.current.score_decimals)
        forms = self._conventions(self.scene)
        return {name: float(sign * score + offset) for name, (sign, offset) in forms.items()}

    def _conventions(self, scene: Scene) -> dict[str, tuple[int, float]]:
        return conventions(round(float(scene.figures["pyod_line"]), self.current.score_decimals))

    @derived_from("seed")
    def identical(self) -> float:
        """The score of identical rows, for the prediction."""
        rows = [[1.0, 1.0]] * experiments.N
        return float(IsolationForest(random_state=self.seed).fit(rows).anomaly_score(rows[0])[0])

    def stop_name(self, stop: int) -> str:
        value = self.current.stops[stop]
        return label(f"pitfalls.stop.{value}") if isinstance(value, str) else trimmed(value)

    @param.depends("belief", watch=True, on_init=True)
    def _to_the_question(self) -> None:
        self.param.knob.bounds = 0, len(self.current.stops) - 1
        self.set_up(knob=self.current.asked, typed=0)

    @param.depends("knob", watch=True)
    def _follow_the_star(self) -> None:
        self.typed = 0

    def _parse(self, name: str, text: str) -> object:
        if name == "picks" and not re.fullmatch(f"[abcx-]{{{len(BELIEFS)}}}", text):
            raise ValueError(text)
        return super()._parse(name, text)

    @action
    def set(self, name: str, text: str) -> None:
        """Besides the settings, any library's number can be typed, and the others follow."""
        if name not in self.converted or not self.scene:
            return super().set(name, text)
        sign, offset = self._conventions(self.scene)[name]
        try:
            if not (score := round(sign * (float(text) - offset), 9)):
                raise ValueError(text)
            return super().set("typed", str(score))
        except ValueError as error:
            low, high = (number(end, 3) for end in sorted([offset, sign + offset]))
            raise RefusalError("pitfalls.no_score", low=low, high=high) from error

    @action
    def commit(self, option: str) -> None:
        """Commit to an option, skip the question, or open it again."""
        self.set("picks", "".join((self.given | {self.belief: option}).values()))
        self._to_the_question()

    @action
    def advance(self, by: int) -> None:
        """Reveal the experiment, and then go on to the next belief."""
        keys = list(BELIEFS)
        if by > 0 and not self.revealed:
            self.commit(SKIPPED)
        else:
            self.belief = keys[min(max(keys.index(self.belief) + by, 0), len(keys) - 1)]

    @action
    def try_convert(self) -> None:
        self._show("libraries", BELIEFS["libraries"].asked)

    @action
    def try_bend(self) -> None:
        self._show("scaling", BELIEFS["scaling"].stops.index("exp"))

    @action
    def try_afresh(self) -> None:
        self.set_up(picks=OPEN * len(BELIEFS), belief=next(iter(BELIEFS)))
        self.next_seed()

    def _show(self, belief: str, knob: int) -> None:
        self.belief = belief
        if not self.revealed:
            self.commit(SKIPPED)
        self.knob = knob

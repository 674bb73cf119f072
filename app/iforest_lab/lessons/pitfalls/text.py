"""What the page says about a belief, and about its experiment."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup

from iforest_lab.lessons.pitfalls import experiments
from iforest_lab.lessons.pitfalls.beliefs import BELIEFS
from iforest_lab.lessons.pitfalls.state import OPEN, SKIPPED, Pitfalls
from iforest_lab.messages import number, say, trimmed
from iforest_lab.room.polls import Ballot
from iforest_lab.ui.text import Text


class PitfallsText(Text[Pitfalls]):
    RIGHT_GUESS = "b"

    def status(self) -> Iterator[Markup]:
        lesson, belief = self.lesson, self.lesson.current
        yield self.result
        if not lesson.revealed:
            yield say("pitfalls.commit")
        elif self.figures:
            if verdict := belief.verdicts[belief.stops[lesson.stop]]:
                yield say(f"pitfalls.belief.{lesson.belief}.verdict.{verdict}", **self.setup)
            if lesson.stop != belief.asked:
                yield say("pitfalls.elsewhere", **self.setup)

    def ballot(self) -> Ballot:
        lesson = self.lesson
        words = f"pitfalls.belief.{lesson.belief}"
        options = {option: say(f"{words}.{option}") for option in "abc"}
        right = lesson.current.right if lesson.revealed else None
        return Ballot(words, say(f"{words}.question", **self.setup), options, right)

    def reveal(self) -> Markup:
        return say("pitfalls.predict.reveal", score=number(self.lesson.identical))

    def snippet_values(self) -> dict[str, object]:
        lesson = self.lesson
        knob = lesson.current.stops[lesson.stop]
        values: dict[str, object] = {
            "setup": experiments,
            "knob": knob,
            "n": experiments.N,
            "n_others": experiments.N - 1,
            "seeds": range(lesson.seed, lesson.seed + experiments.RUNS),
            "pyod_quantile": 1 - experiments.PYOD_SHARE,
            "first_window_end": experiments.WINDOW - 1,
        }
        if not isinstance(knob, str):
            values |= {"share": knob / 100, "place": experiments.along_the_ray(knob)}
        return values

    @cached_property
    def setup(self) -> dict[str, object]:
        """What the words about a belief may mention."""
        lesson = self.lesson
        return {
            "n": trimmed(experiments.N),
            "top": experiments.TOP,
            "runs": experiments.RUNS,
            "window": experiments.WINDOW,
            "stretch": experiments.STRETCH.stop - experiments.STRETCH.start,
            "start": lesson.stop_name(lesson.current.start),
            "asked": lesson.stop_name(lesson.current.asked),
            "knob": lesson.stop_name(lesson.stop),
        }

    @cached_property
    def figures(self) -> dict[str, str]:
        """Those of the stop on screen, if it has been run."""
        figures = self.lesson.scene.figures if self.lesson.scene else {}
        decimals = self.lesson.current.decimals
        return {name: number(value, decimals(name)) for name, value in figures.items()}

    @property
    def result(self) -> Markup:
        if not self.figures:
            return say("practice.stopped" if self.lesson.runs.cancelled else "practice.waiting")
        lesson = self.lesson
        if lesson.belief == "scaling" and not lesson.revealed:  # Its figures would be the answer's.
            return say("pitfalls.belief.scaling.unchanged")
        # What the sentence's noun or verb must agree with.
        count = lesson.scenes[lesson.stop].figures.get("caught", lesson.current.stops[lesson.stop])
        values = self.setup | self.figures
        return say(f"pitfalls.belief.{lesson.belief}.result", count=count, **values)

    @property
    def outcomes(self) -> dict[str, str]:
        """For each belief: open, seen without an answer, right or wrong."""
        return {
            name: {OPEN: "open", SKIPPED: "seen", BELIEFS[name].right: "right"}.get(given, "wrong")
            for name, given in self.lesson.given.items()
        }

    @property
    def options(self) -> dict[str, str]:
        """How each is marked: not at all until the learner has answered."""
        lesson = self.lesson
        marks = {lesson.given[lesson.belief]: "wrong", lesson.current.right: "right"}
        return {option: marks.get(option, "") if lesson.revealed else "" for option in "abc"}

    @property
    def stop_names(self) -> list[str]:
        return list(map(self.lesson.stop_name, range(len(self.lesson.current.stops))))

    @property
    def converted(self) -> dict[str, str]:
        """As a number field needs them."""
        return {name: f"{value:z.3f}" for name, value in self.lesson.converted.items()}

    @property
    def chart_plot(self) -> Markup:
        if not self.figures:
            return say("practice.waiting")
        name, count = self.lesson.current.charted[0], len(self.lesson.scenes)
        figure = say(f"pitfalls.figure.{name}", **self.setup)
        return say("pitfalls.chart_plot", count=count, figure=figure, value=self.figures[name])

"""The open question, the option picked for each, and what comes of running it."""

import base64
import re
from typing import Any

import param

from iforest_lab.compute.jobs import Job
from iforest_lab.findings.analysis import Findings
from iforest_lab.lessons.build import calls, notebook
from iforest_lab.lessons.build.questions import LETTERS, LINES, QUESTIONS
from iforest_lab.lessons.build.readings import PLANTED, ROWS
from iforest_lab.lessons.build.runs import Run, run
from iforest_lab.messages import RefusalError
from iforest_lab.ui.lesson import Lesson, action, choice, derived_from

STEPS = *QUESTIONS, "notebook"
UNPICKED = "-"
# For a clicker: each question, then each wrong line of the program, then the right answer.
_STOPS = [
    (step, option)
    for step in QUESTIONS
    for option in (
        None,
        *(o for o in QUESTIONS[step].options if step in LINES and o != "right"),
        "right",
    )
] + [("notebook", None)]


class Build(Lesson):
    """A line runs with the paper's lines in all other blanks, so that its failure is its own."""

    key = "build"
    ASKS = False  # Each step asks its own question.
    PERCENTS = 1, 2, 4, 10, 25, 50

    step = choice(STEPS)
    picks = param.String(default=UNPICKED * len(QUESTIONS))  # a letter for each question
    percent = param.Integer(default=100 * PLANTED // ROWS, bounds=(1, 50))  # contamination

    _earned: frozenset[str] = frozenset()  # questions that were once answered right

    def is_solved(self, step: str) -> bool:
        """Trying a wrong option afterwards takes nothing away."""
        return step in self._earned or self.picked(step) == "right"

    def picked(self, step: str) -> str | None:
        """The name of the option that was picked for a question."""
        letter = dict(zip(QUESTIONS, self.picks, strict=True)).get(step, UNPICKED)
        return None if letter == UNPICKED else list(QUESTIONS[step].options)[LETTERS.index(letter)]

    @property
    def option(self) -> str | None:
        return self.picked(self.step)

    @property
    def share(self) -> float:
        return float(self.percent / 100)

    @derived_from("seed", "step", "picks")
    def running_line(self) -> Job[Run] | None:
        option = self.option
        return Job(run(self.step, option, self.seed)) if option and self.step in LINES else None

    @derived_from("seed", "step", "picks")
    def explaining(self) -> Job[Findings] | None:
        is_called = (self.step, self.option) == ("reasons", "right")
        return Job(calls.findings(self.seed)) if is_called else None

    @property
    def jobs(self) -> list[Job[Any]]:
        return [job for job in (self.running_line, self.explaining) if job]

    @property
    def run(self) -> Run | None:
        """What the picked line did, once it has run."""
        return self.running_line.result if self.running_line else None

    @property
    def findings(self) -> Findings | None:
        """What `explain` found, once it has been called."""
        return self.explaining.result if self.explaining else None

    @property
    def starred(self) -> int | None:
        """The row that the code on screen takes for the oddest."""
        option = {"sign": self.option, "reasons": "right"}.get(self.step)
        return calls.row_picked(option, calls.values(self.seed)) if option else None

    @action
    def pick(self, letter: str) -> None:
        if self.step not in QUESTIONS or letter not in tuple(LETTERS):
            raise RefusalError("notice.no_action")
        self._show(self.step, list(QUESTIONS[self.step].options)[LETTERS.index(letter)])

    @action
    def advance(self, by: int) -> None:
        here = self.step, self.option
        # A wrong guess at a call has shown the answer already.
        place = _STOPS.index(here if here in _STOPS else (self.step, "right"))
        self._show(*_STOPS[min(max(place + by, 0), len(_STOPS) - 1)])

    @action
    def download_notebook(self) -> None:
        piece = base64.b64encode(notebook.write(self.seed).encode()).decode()
        self.outbox += [{"begin": notebook.NAME}, {"piece": piece}, {"end": notebook.NAME}]

    @action
    def try_fair(self) -> None:
        self._show("threshold", "median")

    @action
    def try_half(self) -> None:
        self._show("contamination", "right")
        self.percent = 50

    @action
    def try_other(self) -> None:
        self.next_seed()

    def _show(self, step: str, option: str | None) -> None:
        letter = QUESTIONS[step].letter(option) if option else UNPICKED
        letters = zip(QUESTIONS, self.picks, strict=True)
        self._earned = frozenset(filter(self.is_solved, QUESTIONS))
        self.set_up(step=step, picks="".join(letter if q == step else old for q, old in letters))

    def _parse(self, name: str, text: str) -> object:
        if name == "picks" and not re.fullmatch(f"[{UNPICKED}{LETTERS}]{{{len(QUESTIONS)}}}", text):
            raise ValueError(text)
        return super()._parse(name, text)

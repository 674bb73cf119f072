"""What the page asks, and what it says of the option that was picked."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from iforest import IsolationForest, c
from iforest.utils.arrays import Bools
from iforest_lab.compute.jobs import Job
from iforest_lab.lessons.build import calls, listing, program
from iforest_lab.lessons.build.questions import CALLS, LINES, QUESTIONS
from iforest_lab.lessons.build.readings import (
    COLUMNS,
    FLAG_FROM,
    PLANTED,
    PSI,
    ROWS,
    TREES,
    readings,
)
from iforest_lab.lessons.build.runs import Run
from iforest_lab.lessons.build.state import STEPS, Build
from iforest_lab.lessons.build.strips import strips
from iforest_lab.messages import number, percent, say, trimmed
from iforest_lab.room.polls import Ballot
from iforest_lab.ui.text import Text

_TOLD_OF = {"psi": PSI, "rows": ROWS, "planted": PLANTED, "trees": TREES, "line": FLAG_FROM}


class Option(NamedTuple):
    letter: str
    code: str
    words: Markup | None  # in place of code
    outcome: str  # "right" or "wrong" if it is the one picked


class BuildText(Text[Build]):
    RIGHT_GUESS = "c"
    PARTS = ("write", tuple(LINES)), ("use", STEPS[len(LINES) :])

    def __init__(self, lesson: Build) -> None:
        super().__init__(lesson)
        self._planted = readings(lesson.seed).is_anomaly
        self.is_line = lesson.step in LINES
        self.solved = [step for step in QUESTIONS if lesson.is_solved(step)]
        self.next_step = next(iter(STEPS[STEPS.index(lesson.step) + 1 :]), None)
        self.job: Job[Any] | None = next(iter(lesson.jobs), None)

    def status(self) -> Iterator[Markup]:
        step, option = self.lesson.step, self.lesson.option
        if step == "notebook":
            solved = sum(step in LINES for step in self.solved)
            key = "done" if solved == len(LINES) else "undone"
            yield say(f"build.notebook.{key}", count=len(LINES) - solved)
        elif option is None:
            yield self.words("status.line" if self.is_line else "status.call")
        elif self.job and not self.job.done:
            yield say("lab.cancelled" if self.job.cancelled else "build.status.running")
        else:
            outcome = _outcome(option)
            yield Markup('<b class="{}">{}</b>').format(outcome, say(f"lab.{outcome}"))
            if run := self.lesson.run:
                yield self.words(f"{step}.{option}", **self._facts_of(run))
            else:
                yield from self._about_call(step, option)

    def ballot(self) -> Ballot | None:
        """The clicker runs the wrong lines first, so the answer is named only once it is run."""
        step, picked = self.lesson.step, self.lesson.option
        if step not in QUESTIONS:
            return None
        code = Markup('<code dir="ltr" translate="no">{}</code>')
        options = {o.letter: o.words or code.format(o.code) for o in self.options}
        right = QUESTIONS[step].letter(picked) if picked == "right" else picked and ""
        return Ballot(f"build.{step}", self.words(f"{step}.question"), options, right)

    def reveal(self) -> Markup:
        seed, X = self.lesson.seed, readings(self.lesson.seed).X
        other = IsolationForest(TREES, PSI, random_state=seed + 1).fit(X).score_samples(X)
        gap = np.abs(other - calls.values(seed)).mean()
        return say("build.predict.reveal", gap=number(gap, 3))

    def snippet_values(self) -> dict[str, object]:
        step, option = self.lesson.step, self.lesson.option
        code = QUESTIONS[step].options[option] if option else ""
        return _TOLD_OF | {"is_line": self.is_line, "picked_code": code}

    def words(self, key: str, **values: object) -> Markup:
        """One of the lesson's messages, which may give the size of the table or the forest."""
        return say(f"build.{key}", **_TOLD_OF, share=self.lesson.share, **values)

    @property
    def options(self) -> list[Option]:
        step, picked = self.lesson.step, self.lesson.option
        return [
            Option(
                QUESTIONS[step].letter(name),
                code,
                None if code else self.words(f"{step}.option.{name}"),
                _outcome(name) if name == picked else "",
            )
            for name, code in QUESTIONS[step].options.items()
        ]

    @property
    def code(self) -> list[listing.Row]:
        return listing.of_step(self.lesson)

    @property
    def functions(self) -> list[list[listing.Row]]:
        return [listing.of_function(self.lesson, name) for name in program.FUNCTIONS]

    @property
    def is_call(self) -> bool:
        return self.lesson.step in CALLS

    @cached_property
    def captions(self) -> list[tuple[Markup, list[Markup]]]:
        """For each strip, its name and what it flags."""
        return [
            (self.words(f"strip.{strip.name}"), self._flags(strip.flagged))
            for strip in strips(self.lesson)
        ]

    @property
    def has_flags(self) -> bool:
        return bool(self.captions[0][1])

    @property
    def has_wasted_cuts(self) -> bool:
        return bool(self.lesson.run and self.lesson.run.wasted)

    @property
    def contributions(self) -> list[tuple[str, str]]:
        """The cuts that each column saves the starred row, once `explain` has been called."""
        findings, row = self.lesson.findings, self.lesson.starred
        if findings is None or row is None:
            return []
        why = findings.explanation(row)
        return [(COLUMNS[j], number(why.saved[j])) for j in why.ranked]

    def _flags(self, flagged: Bools | None) -> list[Markup]:
        if flagged is None:
            return []
        planted, ordinary = flagged[self._planted].sum(), flagged[~self._planted].sum()
        return [
            self.words("flags.planted", found=planted),
            say("build.flags.ordinary", count=int(ordinary)),
        ]

    def _facts_of(self, run: Run) -> dict[str, str]:
        """Every number that a sentence about a line may need."""
        ordinary, paper = ~self._planted, -calls.values(self.lesson.seed)
        is_cold = np.arange(ROWS) < PSI
        scores = {
            "lowest": run.scores.min(),
            "crowd": run.scores[ordinary].mean(),
            "odd": run.scores[self._planted].mean(),
            "paper_crowd": paper[ordinary].mean(),
            "paper_odd": paper[self._planted].mean(),
            "cold": run.scores[ordinary & is_cold].mean(),
            "warm": run.scores[ordinary & ~is_cold].mean(),
            "c_psi": c(PSI),
            "c_rows": c(ROWS),
        }
        model, cuts = calls.model(self.lesson.seed), max(run.cuts, 1)
        return {name: number(value) for name, value in scores.items()} | {
            "on_speed": percent(run.cuts_by_column[1] / cuts),
            "wasted": percent(run.wasted / cuts),
            "cuts": number(run.cuts / TREES, 0),
            "paper_cuts": number(model.nodes.is_cut.sum() / TREES, 0),
            "limit": trimmed(model.height_limit),
        }

    def _about_call(self, step: str, option: str) -> Iterator[Markup]:
        lesson, seed = self.lesson, self.lesson.seed
        values, row = calls.values(seed), lesson.starred
        if step == "auto":
            ordinary = calls.flagged(seed)[~self._planted]
            yield say("build.auto.result", percent=percent(ordinary.mean()))
        elif step == "contamination":
            before, after = (number(calls.model(seed, x).offset_) for x in ("auto", lesson.share))
            count = int(calls.flagged(seed, lesson.share).sum())
            yield say("build.contamination.result", before=before, after=after)
            yield say("build.contamination.flags", count=count)
        elif row is not None:
            value, score = number(values[row]), number(-values[row])
            margin = number(values[row] - calls.model(seed).offset_)
            yield say(f"build.{step}.{option}", value=value, score=score, margin=margin)
            if findings := lesson.findings:
                yield findings.sentence(findings.explanation(row))


def _outcome(option: str) -> str:
    return "right" if option == "right" else "wrong"

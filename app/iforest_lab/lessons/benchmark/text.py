"""What the page says about the paper's figures and the live ones."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from iforest_lab import sets
from iforest_lab.lessons.benchmark.state import Benchmark
from iforest_lab.lessons.shared.real_data_text import RealDataText
from iforest_lab.lessons.shared.staged import counted, measured, while_asking
from iforest_lab.messages import number, percent, say
from iforest_lab.paper.methods import METHODS, Result


class Cell(NamedTuple):
    """One method's figure in a row of the table."""

    method: str
    figure: str | None  # None if it has none, and "…" if it is still to come
    best: bool = False


class Row(NamedTuple):
    """One set. Until it has live figures, `offer` says how to get them."""

    name: str
    entry: sets.Entry
    paper: list[Cell]
    live: list[Cell]
    offer: str  # "running", "run", "download", "downloading", "retry" or "none"
    sampled: bool


class BenchmarkText(RealDataText[Benchmark]):
    RIGHT_GUESS = "c"
    TELLS_WHILE_ASKING = True
    PAPER_METHODS = (*METHODS, "rf")

    def __init__(self, lesson: Benchmark) -> None:
        super().__init__(lesson)
        self.name, self.results = self.title(lesson.data), lesson.results(lesson.data)
        self.feasible = lesson.methods(lesson.data)

    def status(self) -> Iterator[Markup]:
        lesson = self.lesson
        facts = {"name": self.name, "rows": counted("rows", lesson.rows(lesson.data))}
        if lesson.is_asking:
            yield from while_asking(lesson)
        elif not lesson.here:
            yield self.trouble
        elif not lesson.finished(lesson.data):
            state = "stopped" if lesson.experiment.cancelled else "running"
            yield say(f"benchmark.status.{state}", **facts)
        else:
            extent = "sample" if self._is_sampled(lesson.data) else "whole"
            anomalies = counted("anomalies", self.results["iforest"].anomalies)
            yield say(f"benchmark.status.{extent}", anomalies=anomalies, **facts)
            yield from self._outcome()

    def _outcome(self) -> Iterator[Markup]:
        areas = {method: number(result.auc) for method, result in self.results.items()}
        if "lof" not in areas:
            yield say("benchmark.status.alone", forest=areas["iforest"])
            return
        leaders = self.lesson.leaders
        outcome = "loses" if "iforest" not in leaders else "wins" if len(leaders) == 1 else "ties"
        yield say(f"benchmark.status.{outcome}", forest=areas["iforest"], **areas)
        if self.lesson.show == "seconds":
            yield self._paper_times()
        elif round(measured := self.results["orca"].pairs, 2) < 1:
            yield say("benchmark.status.pruned", share=percent(measured))

    def _paper_times(self) -> Markup:
        rows = counted("rows", max(self.lesson.orca_quicker))
        return say("benchmark.status.paper_times", rows=rows)

    def reveal(self) -> Markup:
        paper = sets.SETS[sets.STAND_IN].auc
        forest, orca = number(paper["iforest"]), number(paper["orca"])
        return say("benchmark.predict.reveal", forest=forest, orca=orca)

    def snippet_values(self) -> dict[str, object]:
        return {"rows": self.lesson.rows(self.lesson.data), "methods": self.feasible}

    @property
    def rows(self) -> Iterator[Row]:
        lesson, asked_for = self.lesson, self.lesson.live
        for name, entry in sets.SETS.items():
            live = {m: getattr(result, lesson.show) for m, result in lesson.results(name).items()}
            paper = self._cells(getattr(entry, lesson.show), self.PAPER_METHODS)
            if lesson.is_asking and name == lesson.STAND_IN:
                live, paper = {}, [Cell(c.method, c.figure and "?") for c in paper]
            yield Row(
                name,
                entry,
                paper,
                live=self._cells(live, METHODS, coming=lesson.methods(name)) if live else [],
                offer="running" if name in asked_for else self._offer(name),
                sampled=self._is_sampled(name),
            )

    def _offer(self, name: str) -> str:
        if sets.is_here(name):
            return "run"
        if not self.can_download:
            return "none"
        job = self.lesson.downloads.get(name)
        if job and job.pending:
            return "downloading"
        return "retry" if job and job.result else "download"

    def time(self, result: Result) -> Markup:
        return say("practice.ms", ms=measured(1000 * result.seconds, 0))

    def share_of_longest_time(self, result: Result) -> float:
        """As a percentage."""
        share = result.seconds / max(r.seconds for r in self.results.values())
        return 0 if math.isnan(share) else round(100 * share, 1)

    @property
    def roc_plot(self) -> Markup:
        if not self.results:
            return say("practice.waiting")
        return say("benchmark.roc_plot", name=self.name, auc=number(self.results["iforest"].auc))

    def _is_sampled(self, name: str) -> bool:
        return self.lesson.rows(name) < sets.SETS[name].rows

    def _cells(
        self, figures: dict[str, float], methods: tuple[str, ...], coming: tuple[str, ...] = ()
    ) -> list[Cell]:
        """The best is the shortest time or the greatest AUC, as far as the digits shown tell."""
        by_auc = self.lesson.show == "auc"
        figures = {method: value for method, value in figures.items() if not math.isnan(value)}

        def decimals(value: float) -> int:
            return 2 if by_auc or 0.01 <= value < 100 else 0 if value >= 100 else 3

        merit = {m: round(v if by_auc else -v, decimals(v)) for m, v in figures.items()}

        def cell(method: str) -> Cell:
            if (value := figures.get(method)) is None:
                return Cell(method, "…" if method in coming else None)
            best = len(merit) > 1 and merit[method] == max(merit.values())
            return Cell(method, number(value, decimals(value)), best)

        return list(map(cell, methods))

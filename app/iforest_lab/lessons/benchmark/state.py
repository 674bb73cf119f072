"""The paper's table, with live figures beside it for the sets that have been run."""

from typing import ClassVar

import param

from iforest_lab.compute.sweeps import Sweep
from iforest_lab.lessons.shared.real_data import RealDataLesson
from iforest_lab.lessons.shared.staged import StagedLesson
from iforest_lab.paper.methods import METHODS, Result, feasible, run
from iforest_lab.sets.loading import SAMPLE_ROWS
from iforest_lab.ui.lesson import action, choice, derived_from


class Benchmark(StagedLesson, RealDataLesson):
    """The chosen set is run first, and then any others that the link lists."""

    key = "benchmark"
    METHODS, SAMPLE_ROWS = METHODS, SAMPLE_ROWS
    BEFORE: ClassVar = {"scope": "sample", "show": "auc"}
    AFTER: ClassVar = {"data": RealDataLesson.STAND_IN}

    scope = choice(["sample", "all"], doc="Whether a large set is cut down to a sample.")
    show = choice(["auc", "seconds"])
    ran = param.String(default="", doc="The other sets with live figures, as a~b.")

    @property
    def live(self) -> list[str]:
        """The sets to run."""
        names = dict.fromkeys([self.data, *filter(None, self.ran.split("~"))])
        return [name for name in names if self.is_here(name)]

    def rows(self, name: str) -> int:
        """How many rows of a set are used."""
        rows = self.SETS[name].rows
        return rows if self.scope == "all" else min(rows, SAMPLE_ROWS)

    def methods(self, name: str) -> tuple[str, ...]:
        return feasible(self.rows(name))

    def results(self, name: str) -> dict[str, Result]:
        """By method, as far as they are in."""
        found = self.experiment.of
        return {method: found[name, method] for method in METHODS if (name, method) in found}

    def finished(self, name: str) -> bool:
        return len(self.results(name)) == len(self.methods(name))

    @property
    def leaders(self) -> list[str]:
        """The methods with the best AUC on the chosen set, to the two decimals shown."""
        areas = {method: round(result.auc, 2) for method, result in self.results(self.data).items()}
        return [method for method, area in areas.items() if area == max(areas.values())]

    @property
    def orca_quicker(self) -> list[int]:
        """The sizes of the sets on which the paper's ORCA was quicker than its forest."""
        return [e.rows for e in self.SETS.values() if e.seconds["orca"] < e.seconds["iforest"]]

    @derived_from("live", "scope", "seed")
    def experiment(self) -> Sweep[tuple[str, str], Result]:
        """By set and method."""
        tasks = {
            (name, method): (name, method, self.rows(name), self.seed)
            for name in self.live
            for method in self.methods(name)
        }
        return self.sweep_of(run, tasks)

    def _parse(self, name: str, text: str) -> object:
        if name == "ran" and text and not set(text.split("~")) <= set(self.SETS):
            raise ValueError(text)
        return super()._parse(name, text)

    @action
    def choose(self, name: str) -> None:
        """Turn to a set. Finished figures stay in the table, and so do sets on their way."""
        coming = [other for other, job in self.downloads.items() if job.pending]
        kept = [other for other in self.SETS if other in coming or self._is_worth_keeping(other)]
        self.set("data", name)
        self.ran = "~".join(other for other in kept if other != name)
        self.experiment.cancelled = False

    def _is_worth_keeping(self, name: str) -> bool:
        """Whoever downloads a set wants its figures, unless they have cancelled the run."""
        awaited = name in self.downloads and name in self.live and not self.experiment.cancelled
        return awaited or self.finished(name)

    @action
    def predict(self, option: str) -> None:
        """The set that was on screen stays in the table, for comparison."""
        if self.is_asking and option in self.param.guess.objects:
            self.choose(self.STAND_IN)
        super().predict(option)

    @action
    def choose_and_download(self, name: str) -> None:
        self.choose(name)
        self.download()

    @action
    def advance(self, by: int) -> None:
        """To the next set that is here."""
        names = [name for name in self.SETS if name == self.data or self.is_here(name)]
        self.choose(names[min(max(names.index(self.data) + by, 0), len(names) - 1)])

    @action
    def try_loss(self) -> None:
        self.choose("ionosphere")
        self.show = "auc"

    @action
    def try_clusters(self) -> None:
        self.choose(self.STAND_IN)
        self.set_up(scope="sample", show="auc")

    @action
    def try_all(self) -> None:
        self.choose("shuttle")
        self.set_up(scope="sample", ran="~".join(filter(self.is_here, self.SETS)))

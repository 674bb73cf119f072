"""What the lessons on the paper's data sets have in common: a set that may need downloading."""

from typing import Any

import param

from iforest.datasets import Labelled, sample
from iforest.steps import Steps
from iforest_lab import sets
from iforest_lab.jobs import Job
from iforest_lab.lessons.base import TRANSIENT, Lesson, action, choice

SAMPLE_ROWS = 12_000  # All distances among this many rows take about a second.


def sampled(name: str, rows: int, seed: int) -> Steps[Labelled]:
    """At most this many rows of a set."""
    whole = sets.load(name)
    yield 0
    return sample(whole, rows, seed)


class RealDataLesson(Lesson):
    """Only the `download` action reaches the network, so a link never does."""

    SETS = sets.SETS
    STAND_IN = sets.STAND_IN

    data = choice(SETS, default="satellite")
    fetch: "param.Parameter[Job[str] | None]" = param.Parameter(None, precedence=TRANSIENT)

    is_here = staticmethod(sets.is_here)

    @property
    def entry(self) -> sets.Entry:
        return self.SETS[self.data]

    @property
    def here(self) -> bool:
        """Whether the chosen set can be loaded."""
        return sets.is_here(self.data)

    @property
    def trouble(self) -> str:
        """Why the chosen set is not here."""
        if self.fetch and self.fetch.result:
            return self.fetch.result
        return "damaged" if sets.is_damaged(self.data) else "missing"

    @property
    def experiment(self) -> Job[Any]:
        """The lesson's own work, which must leave out the sets that are not here."""
        raise NotImplementedError

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.fetch, self.experiment] if self.fetch else [self.experiment]

    @action
    def download(self) -> None:
        """Fetch the chosen set."""
        self.fetch = Job(_attempt(self.data), waits=True)

    @param.depends("data", watch=True)
    def _drop_download(self) -> None:
        self.fetch = None


def _attempt(name: str) -> Steps[str]:
    """The cause of failure, if any."""
    try:
        yield from sets.download(name)
    except sets.DataError as error:
        return error.cause
    return ""

"""What the lessons on the paper's data sets have in common: a set that may need downloading."""

from typing import Any

import param

from iforest.utils.progress import Steps
from iforest_lab import sets
from iforest_lab.compute.jobs import Job
from iforest_lab.ui.lesson import TRANSIENT, Lesson, action, choice


class RealDataLesson(Lesson):
    """Only the `download` action reaches the network, so a link never does."""

    SETS = sets.SETS
    STAND_IN = sets.STAND_IN

    data = choice(SETS, default="satellite")
    fetch: param.Parameter[Job[str] | None] = param.Parameter(None, precedence=TRANSIENT)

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

"""What the lessons on the paper's data sets have in common: a set that may need downloading."""

from typing import Any

import param

from iforest.utils.progress import Steps
from iforest_lab import sets
from iforest_lab.compute.jobs import Job
from iforest_lab.ui.lesson import Lesson, action, choice

type Download = Job[sets.DataError | None]  # Its result is what went wrong.


class RealDataLesson(Lesson):
    """Only the `download` action reaches the network, so a link never does."""

    SETS = sets.SETS
    STAND_IN = sets.STAND_IN

    data = choice(SETS, default="satellite")

    is_here = staticmethod(sets.is_here)

    def __init__(self, **settings: object) -> None:
        self.downloads: dict[str, Download] = {}  # by set, in the order asked for
        super().__init__(**settings)

    @property
    def entry(self) -> sets.Entry:
        return self.SETS[self.data]

    @property
    def here(self) -> bool:
        """Whether the chosen set can be loaded."""
        return sets.is_here(self.data)

    @property
    def fetch(self) -> Download | None:
        """The download of the chosen set, if it has been asked for."""
        return self.downloads.get(self.data)

    @property
    def trouble(self) -> str:
        """Why the chosen set is not here."""
        if not sets.can_download():
            return "not_on_site"
        if self.fetch and self.fetch.result:
            return self.fetch.result.cause
        if self.fetch and not self.fetch.done:
            return "paused" if self.fetch.cancelled else "coming"
        return "damaged" if sets.is_damaged(self.data) else "missing"

    @property
    def experiment(self) -> Job[Any]:
        """The lesson's own work, which must leave out the sets that are not here."""
        raise NotImplementedError

    @property
    def jobs(self) -> list[Job[Any]]:
        """Downloads come last, so that a slow server holds up no set that is here."""
        return [self.experiment, *self.downloads.values()]

    @action
    def download(self) -> None:
        """Fetch the chosen set, after any others that are on their way."""
        if not (self.fetch and self.fetch.pending):
            self.downloads.pop(self.data, None)
            self.downloads[self.data] = Job(_attempt(self.data), waits=True)

    @param.depends("data", watch=True)
    def _drop_cancelled_downloads(self) -> None:
        """Or "Carry on", pressed for another set, would take them up again."""
        self.downloads = {name: job for name, job in self.downloads.items() if not job.cancelled}


def _attempt(name: str) -> Steps[sets.DataError | None]:
    try:
        yield from sets.download(name)
    except sets.DataError as error:
        return error.with_traceback(None)
    return None

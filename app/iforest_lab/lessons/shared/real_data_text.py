"""What the lessons on the paper's data sets say about the chosen set."""

from urllib.parse import urlsplit

from markupsafe import Markup

from iforest_lab import sets
from iforest_lab.lessons.shared.real_data import RealDataLesson
from iforest_lab.messages import number, say
from iforest_lab.ui.text import Text


class RealDataText[L: RealDataLesson](Text[L]):
    def title(self, name: str) -> str:
        """What to call a set."""
        title = self.lesson.SETS[name].title
        return say("practice.stand_in", name=title) if name == sets.STAND_IN else title

    @property
    def can_download(self) -> bool:
        return sets.can_download()

    @property
    def sets_by_readiness(self) -> dict[str, list[str]]:
        """The names of the sets, under the key of their heading in the list."""
        absent = "elsewhere" if self.can_download else "not_on_site"
        groups: dict[str, list[str]] = {"ready": [], absent: []}
        for name in self.lesson.SETS:
            groups["ready" if sets.is_here(name) else absent].append(name)
        return groups

    @property
    def trouble(self) -> Markup:
        """Why the chosen set cannot be used."""
        lesson = self.lesson
        status = lesson.fetch.result.status if lesson.fetch and lesson.fetch.result else None
        return say(f"practice.trouble.{lesson.trouble}", name=lesson.entry.title, status=status)

    @property
    def unfinished(self) -> Markup:
        """Why there is no result yet."""
        return say("practice.stopped" if self.lesson.experiment.cancelled else "practice.waiting")

    @property
    def source(self) -> Markup:
        if not self.can_download:
            return say("practice.install")
        entry = self.lesson.entry
        return say("practice.source", host=urlsplit(entry.url).netloc, file=entry.file)

    def download(self, entry: sets.Entry) -> Markup:
        """The words on a set's download button."""
        return say("practice.download", size=number(entry.size / 1e6, 1 if entry.size > 1e5 else 2))

    @property
    def credit(self) -> Markup:
        if self.lesson.data == sets.STAND_IN:
            return say("practice.made_up")
        entry = self.lesson.entry
        licence = entry.licence or say("practice.unverified")
        return say("practice.credit", name=entry.title, credit=entry.credit, licence=licence)

"""What the "Join" dialog shows."""

from typing import NamedTuple


class ClassAddress(NamedTuple):
    url: str
    qr_code: str  # as a data: URL
    label: str  # its host, and the adapter that has it


class Invitation(NamedTuple):
    """The addresses at which a class may reach the lab, and the one that is shown."""

    choices: tuple[ClassAddress, ...]
    chosen: int = 0

    @property
    def address(self) -> str:
        return self.choices[self.chosen].url

    @property
    def qr_code(self) -> str:
        return self.choices[self.chosen].qr_code

    def showing(self, url: object) -> Invitation:
        """An address that is not among the choices changes nothing."""
        urls = [choice.url for choice in self.choices]
        return self._replace(chosen=urls.index(url)) if url in urls else self

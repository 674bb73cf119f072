"""What is known of each set without opening it."""

import tomllib
from dataclasses import dataclass

import iforest_assets


@dataclass(frozen=True)
class Entry:
    """One row of the paper's Table 3, and where its data comes from."""

    title: str
    rows: int
    columns: int
    auc: dict[str, float]  # the paper's, by method
    seconds: dict[str, float]  # likewise, on the authors' machine
    credit: str = ""
    licence: str = ""
    url: str = ""  # none for a set that needs no download
    sha256: str = ""
    size: int = 0  # of the download, in bytes

    @property
    def file(self) -> str:
        """The name that the download is kept under."""
        return self.url.rpartition("/")[2]


def _read(file: str) -> dict[str, Entry]:
    entries = tomllib.loads(iforest_assets.read(f"data/{file}.toml"))
    return {name: Entry(**fields) for name, fields in entries.items()}


SETS, SERIES = _read("sets"), _read("series")
STAND_IN = "mulcross"  # The original is not to be had.


def entry(name: str) -> Entry:
    """A set's entry, by name."""
    if name in SERIES:
        return SERIES[name]
    if name not in SETS:
        raise ValueError(f"there is no set {name!r}: choose from {', '.join(SETS)}")
    return SETS[name]

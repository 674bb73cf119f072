"""The lab's styles, scripts, fonts, templates, messages and data."""

from importlib.resources import files

ROOT = files(__name__)


def read(path: str) -> str:
    """The text of one asset."""
    return ROOT.joinpath(path).read_text(encoding="utf-8")


def names(folder: str) -> list[str]:
    """What a folder holds, in order."""
    return sorted(e.name for e in ROOT.joinpath(folder).iterdir() if not e.name.startswith("."))


def read_all(folder: str) -> list[str]:
    """The text of each asset in a folder."""
    return [read(f"{folder}/{name}") for name in names(folder)]

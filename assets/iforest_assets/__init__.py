"""The lab's styles, scripts, fonts, templates, messages and data."""

from importlib.resources import files

ROOT = files(__name__)


def read(path: str) -> str:
    """The text of one asset."""
    return ROOT.joinpath(path).read_text(encoding="utf-8")


def read_all(folder: str) -> list[str]:
    """The text of each asset in a folder, in order of name."""
    names = sorted(entry.name for entry in ROOT.joinpath(folder).iterdir())
    return [read(f"{folder}/{name}") for name in names if not name.startswith(".")]

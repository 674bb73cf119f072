"""The lab's styles, scripts, fonts, templates, messages and data."""

from importlib.resources import files

ROOT = files(__name__)


def read(path: str) -> str:
    """The text of one asset."""
    return ROOT.joinpath(path).read_text(encoding="utf-8")

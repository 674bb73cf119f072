"""The lab's styles, scripts, fonts, templates, messages and data."""

import base64
from importlib.resources import files

ROOT = files(__name__)


def read(path: str) -> str:
    """The text of one asset."""
    return ROOT.joinpath(path).read_text(encoding="utf-8")


def data_url(path: str, media_type: str) -> str:
    """An asset as an address that needs no server."""
    return f"data:{media_type};base64,{base64.b64encode(ROOT.joinpath(path).read_bytes()).decode()}"


def names(folder: str) -> list[str]:
    """What a folder holds, in order."""
    return sorted(e.name for e in ROOT.joinpath(folder).iterdir() if not e.name.startswith("."))


def read_all(folder: str) -> list[str]:
    """The text of each asset in a folder."""
    return [read(f"{folder}/{name}") for name in names(folder)]

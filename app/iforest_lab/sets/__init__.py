"""The paper's twelve benchmark sets: bundled, generated, or downloaded on request."""

from iforest_lab.sets.catalogue import SETS, STAND_IN, Entry
from iforest_lab.sets.files import DataError, can_download, download, is_damaged, is_here
from iforest_lab.sets.loading import load

__all__ = [
    "SETS",
    "STAND_IN",
    "DataError",
    "Entry",
    "can_download",
    "download",
    "is_damaged",
    "is_here",
    "load",
]

"""The lessons, in order.

Each is a folder named by its key, with a `state` and a `view`. Its template, styles and messages
have the same name in `iforest_assets`.
"""

from importlib import import_module
from typing import Any

from iforest_lab.lessons.base import Lesson, View

PARTS = {
    "idea": ["cuts", "forest", "algorithm", "score", "subsample"],
    "practice": ["distance", "benchmark", "settings", "noise", "pitfalls"],
    "family": ["family", "streams"],
    "yours": ["explain"],
}
LESSONS = [key for keys in PARTS.values() for key in keys]


def new_lesson(key: str) -> Lesson:
    """A lesson as it first opens: for "cuts", `cuts.state.Cuts`."""
    lesson: Lesson = getattr(import_module(f"{__name__}.{key}.state"), key.title())()
    return lesson


def new_view(key: str) -> View[Any]:
    """Its plots: for "cuts", `cuts.view.CutsView`."""
    view: View[Any] = getattr(import_module(f"{__name__}.{key}.view"), f"{key.title()}View")()
    return view

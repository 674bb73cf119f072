"""A lesson's plots."""

from typing import Protocol

from iforest_lab.plots.models import Model
from iforest_lab.ui.lesson import Lesson


class View[L: Lesson](Protocol):
    """The plots are built once; drawing only changes their data."""

    plots: dict[str, Model]  # by the name of their slot in the lesson's `page.html`

    def draw(self, lesson: L) -> None:
        """Make the plots show this state."""

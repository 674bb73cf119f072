"""Clicking, pointing and dragging on a plot, sent as actions like those of any other control."""

from iforest_lab.plots.marks import Marks
from iforest_lab.plots.models import Model


def listen(plot: Model, marks: Marks | None, **actions: str) -> None:
    """Call a lesson's action for each gesture named: `click`, `hover` or `drag`.

    The action gets the `id` of the nearest mark (None if there is none within reach), and for
    a click or a drag the pointer's x and y too. static/page/pointer.js reads these tags.
    """
    plot.tags = ["listens", actions]
    if marks:
        marks.source.tags = ["listens"]

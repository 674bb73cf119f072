"""The picture is HTML, so that the browser can move each dot from one scene to the next.

Places are percentages of the board, from its top left corner. The styles mirror the table and the
ranking for right-to-left text.
"""

from typing import NamedTuple

import numpy as np

from iforest import Step
from iforest_lab.lessons.start.payments import AMOUNT, EXTENT, PAYMENTS, ROWS, TIME
from iforest_lab.lessons.start.state import Start
from iforest_lab.plots.models import Model

TABLE_LINES = len(PAYMENTS) // 2  # in each half of the table, under its heading
TICKS = {TIME: range(0, EXTENT[TIME] + 1, 6 * 60), AMOUNT: range(0, EXTENT[AMOUNT], 50)}
_PLANE = np.array([[12, 88], [95, 7]])  # where zero and EXTENT lie, leaving room for the axes
_BAR_START, _BAR_END = 34, 88


class Box(NamedTuple):
    """A dot has no width or height, and a cut has only one of them."""

    x: float
    y: float
    width: float = 0
    height: float = 0

    @property
    def css(self) -> str:
        return "; ".join(f"--{name}: {value:.2f}%" for name, value in self._asdict().items())


def on_plane(low: tuple[float, ...], high: tuple[float, ...]) -> Box:
    """The box between two corners, each a time and an amount."""
    corners = _PLANE[0] + np.array([low, high]) / EXTENT * (_PLANE[1] - _PLANE[0])
    return Box(*corners.min(axis=0), *np.ptp(corners, axis=0))


def tick(column: int, value: int) -> Box:
    """The grid line at a value of one column."""
    return _line((0, 0), tuple(EXTENT), column, value)


def cuts(steps: list[Step]) -> tuple[list[Box], Box]:
    """Each cut, across what the earlier ones have left, and what the last one leaves."""
    low, high, lines = [0.0, 0.0], [*map(float, EXTENT)], []
    for step in steps:
        lines.append(_line(tuple(low), tuple(high), step.column, step.threshold))
        (high if step.side == "left" else low)[step.column] = step.threshold
    return lines, on_plane(tuple(low), tuple(high))


def badges(lines: list[Box]) -> list[Box]:
    """A place on each cut for its number, as far as can be from the dots and the other numbers."""
    taken = [on_plane(tuple(payment), tuple(payment))[:2] for payment in PAYMENTS]
    for line in lines:
        places = line[:2] + np.linspace(0.1, 0.9, 17)[:, None] * line[2:]
        room = np.linalg.norm(places[:, None] - taken, axis=2).min(axis=1)
        taken.append(tuple(places[room.argmax()]))
    return [Box(*place) for place in taken[len(PAYMENTS) :]]


def _line(low: tuple[float, ...], high: tuple[float, ...], column: int, value: float) -> Box:
    if column == TIME:
        return on_plane((value, low[AMOUNT]), (value, high[AMOUNT]))
    return on_plane((low[TIME], value), (high[TIME], value))


def bars(lesson: Start) -> list[Box]:
    """Each payment's bar in the ranking. The scale has room for the luck of the first games."""
    longest = max(lesson.averages.max(), lesson.games.questions.mean(axis=1).max() + 1)
    widths = lesson.averages / longest * (_BAR_END - _BAR_START)
    places = np.argsort(lesson.ranking)
    return [Box(_BAR_START, 100 * (places[row] + 0.5) / len(ROWS), widths[row]) for row in ROWS]


def dots(lesson: Start) -> list[Box]:
    """Each payment's dot: beside its line of the table, on the plane, or at the end of its bar."""
    if lesson.picture == "plane":
        return [on_plane(tuple(payment), tuple(payment)) for payment in PAYMENTS]
    if lesson.picture == "ranking":
        return [Box(bar.x + bar.width, bar.y) for bar in bars(lesson)]
    places = (divmod(row, TABLE_LINES) for row in ROWS)
    return [Box(5 + 52 * half, 100 * (line + 1.5) / (TABLE_LINES + 1)) for half, line in places]


class StartView:
    """There is nothing for Bokeh to draw."""

    def __init__(self) -> None:
        self.plots: dict[str, Model] = {}

    def draw(self, lesson: Start) -> None:
        pass

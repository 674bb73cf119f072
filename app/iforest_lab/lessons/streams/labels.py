"""Where the events' names go, so that none covers another."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from iforest.streaming.traffic import Event

# The width of a letter, as a share of the time axis on a phone. What fits there fits anywhere.
_LETTER = 7 / 280


class Name(NamedTuple):
    """The name above an event."""

    event: Event
    middle: float  # as a share of the time axis
    line: int  # 0 is the lower of two


def place_names(
    events: Sequence[Event], steps: int, letters: Callable[[str], int], title_letters: int
) -> list[Name]:
    """The latest come first, and one with no room is left out. The title starts the upper line.

    A run of events that are alike and close together is named once.
    """
    firsts = [*events[:1]] + [
        event
        for before, event in pairwise(events)
        if event.kind != before.kind or event.start - before.start > steps / 12
    ]
    taken: list[list[tuple[float, float]]] = [[], [(0, (title_letters + 2) * _LETTER)]]
    names = []
    for event in reversed(firsts):
        half = letters(event.kind) * _LETTER / 2
        middle = min(max((event.start + event.stop) / 2 / steps, half), 1 - half)
        for line, spans in enumerate(taken):
            if all(middle + half <= left or right <= middle - half for left, right in spans):
                spans.append((middle - half, middle + half))
                names.append(Name(event, middle, line))
                break
    return names

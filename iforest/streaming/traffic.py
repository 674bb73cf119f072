"""A made-up month of requests to a web site, with labelled events."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from iforest.utils.arrays import Floats
from iforest.utils.validation import whole_number

STEPS_A_DAY = 8
STEPS = 30 * STEPS_A_DAY
LENGTHS = {"spike": 1, "outage": 10, "drift": 8}  # of a drift, only the first day is labelled
EVENTS = ("spike", 62), ("outage", 100), ("spike", 139), ("drift", 164), ("spike", 227)
_USUAL = 1000  # requests in a step


class Event(NamedTuple):
    """The steps from `start` up to `stop`."""

    kind: str
    start: int
    stop: int


class Series(NamedTuple):
    """Values in order of time, and what is known to have happened."""

    values: Floats
    events: tuple[Event, ...]


def web_traffic(events: Iterable[tuple[str, int]] = EVENTS, seed: int = 0) -> Series:
    """Requests in each three hours, with a daily rhythm and events given as (kind, step).

    A spike is an attack. In an outage the counter sticks at the usual level. A drift raises the
    level for good. No event changes anything before it.
    """
    labelled = []
    for kind, step in events:
        if kind not in LENGTHS:
            raise ValueError(f"an event is one of {', '.join(LENGTHS)}, not {kind!r}")
        start = whole_number("an event's step", step, 0, STEPS - 1)
        labelled.append(Event(kind, start, min(start + LENGTHS[kind], STEPS)))
    labelled.sort(key=lambda event: event.start)

    level, attack = np.full(STEPS, float(_USUAL)), np.zeros(STEPS)
    for kind, start, _ in labelled:
        if kind == "drift":
            level[start:] += 0.8 * _USUAL
        attack[start] += 1.3 * _USUAL * (kind == "spike")
    rhythm = -0.25 * np.cos(2 * np.pi * (np.arange(STEPS) - 1) / STEPS_A_DAY)
    values = level + _USUAL * (rhythm + RandomState(seed).normal(0, 0.07, STEPS))
    for kind, start, stop in labelled:
        if kind == "outage":
            values[start:stop] = level[start]
    return Series((values + attack).round(), tuple(labelled))

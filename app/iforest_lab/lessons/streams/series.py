"""The series that the detectors watch: made-up traffic, and two real ones."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from iforest.streaming.traffic import (
    EVENTS,
    LENGTHS,
    STEPS,
    STEPS_A_DAY,
    Event,
    Series,
    web_traffic,
)
from iforest.utils.arrays import read_only
from iforest_lab.sets.files import DataError, find

MAX_INJECTED = 12


class Source(NamedTuple):
    """What suits a series."""

    steps_a_day: int
    shingle: int
    alarm_share: float  # of a quiet stretch that lies on or above the alarm line
    windows: tuple[tuple[str, str], ...] = ()  # labelled by the Numenta Anomaly Benchmark


SOURCES = {
    "traffic": Source(STEPS_A_DAY, 4, 0.03),
    "quiet": Source(STEPS_A_DAY, 4, 0.03),
    "elb_requests": Source(
        288,
        12,
        0.002,
        (("2014-04-12 09:04", "2014-04-13 01:44"), ("2014-04-22 11:14", "2014-04-23 03:54")),
    ),
    "nyc_taxi": Source(
        48,
        48,
        0.002,
        (
            ("2014-10-30 15:30", "2014-11-03 22:30"),
            ("2014-11-25 12:00", "2014-11-29 19:00"),
            ("2014-12-23 11:30", "2014-12-27 18:30"),
            ("2014-12-29 21:30", "2015-01-03 04:30"),
            ("2015-01-24 20:30", "2015-01-29 03:30"),
        ),
    ),
}


def read_events(text: str) -> list[tuple[str, int]]:
    """Events from `spike70~drift95`, as a link holds them."""
    found = [re.fullmatch(f"({'|'.join(LENGTHS)})([0-9]+)", e) for e in text.split("~") if text]
    events = [(match[1], int(match[2])) for match in found if match]
    if not len(events) == len(found) <= MAX_INJECTED or any(at >= STEPS for _, at in events):
        raise ValueError(f"expected up to {MAX_INJECTED} events such as spike70, not {text!r}")
    return events


@lru_cache(maxsize=32)
def load(name: str, seed: int = 0, injected: str = "") -> Series:
    """A series by name. This never downloads."""
    if SOURCES[name].windows:
        values, events = _read(name)
    else:
        planned = EVENTS if name == "traffic" else ()
        values, events = web_traffic([*planned, *read_events(injected)], seed)
    return Series(read_only(values), events)


def _read(name: str) -> Series:
    if (path := find(name)) is None:
        raise DataError("missing", f"there is no sound copy of {name}: download it first")
    times, values = np.loadtxt(path, dtype=str, delimiter=",", skiprows=1, unpack=True)
    moments = times.astype("datetime64[s]")
    first, last = np.array(SOURCES[name].windows, dtype=moments.dtype).T
    spans = zip(moments.searchsorted(first), moments.searchsorted(last, "right"), strict=True)
    return Series(values.astype(float), tuple(Event("window", int(a), int(b)) for a, b in spans))

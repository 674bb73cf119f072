"""Moving a setting along its slider's stops, as a presenter's clicker does."""

from collections.abc import Sequence


def next_stop(stops: Sequence[int], value: int, by: int) -> int:
    """The stop after or before the value. Past either end, the value stays."""
    if by > 0:
        return min((stop for stop in stops if stop > value), default=value)
    return max((stop for stop in stops if stop < value), default=value)


def this_first(stops: Sequence[int], value: int) -> list[int]:
    """The order of a sweep: the value on screen, and then every other stop."""
    return [value, *(stop for stop in stops if stop != value)]

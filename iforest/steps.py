"""Long work as a generator, so that a caller can show its progress or drop it."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

# It yields the share done, from 0 to 1, and returns its result.
Steps = Generator[float, None, T]


def finish(steps: Steps[T]) -> T:
    """Take all the steps at once."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: T = end.value
        return result


def part(steps: Steps[T], start: float, stop: float) -> Steps[T]:
    """Steps that make up the share of a larger work from `start` to `stop`."""
    try:
        while True:
            yield start + next(steps) * (stop - start)
    except StopIteration as end:
        result: T = end.value
        return result

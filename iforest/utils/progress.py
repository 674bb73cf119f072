"""Long work as a generator, so that a caller can show its progress or drop it."""

from collections.abc import Callable, Generator

# It yields the share done, from 0 to 1, and returns its result.
type Steps[T] = Generator[float, None, T]


def finish[T](steps: Steps[T], report: Callable[[float], object] = lambda _: None) -> T:
    """Take all the steps at once, and `report` the share done after each."""
    try:
        while True:
            report(next(steps))
    except StopIteration as end:
        result: T = end.value
        return result


def part[T](steps: Steps[T], start: float, stop: float) -> Steps[T]:
    """Steps that make up the share of a larger work from `start` to `stop`."""
    try:
        while True:
            yield start + next(steps) * (stop - start)
    except StopIteration as end:
        result: T = end.value
        return result

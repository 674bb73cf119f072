"""Running one experiment for many settings, and sharing its results."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache, wraps

from iforest.utils.progress import Steps, part
from iforest_lab.compute.jobs import Job

type Task = tuple[Hashable, ...]  # an experiment's arguments


class Sweep[K, T](Job[None]):
    """Each result is filed as soon as it is in, so that a picture can fill up."""

    def __init__(
        self, experiment: Callable[..., Steps[T]], tasks: Mapping[K, Task], known: Mapping[Task, T]
    ) -> None:
        self.of = {name: known[task] for name, task in tasks.items() if task in known}
        self._tasks = tasks
        super().__init__(self._run(experiment))

    @property
    def by_task(self) -> dict[Task, T]:
        return {self._tasks[name]: result for name, result in self.of.items()}

    def _run(self, experiment: Callable[..., Steps[T]]) -> Steps[None]:
        count = len(self._tasks)
        for i, (name, task) in enumerate(self._tasks.items()):
            if name not in self.of:
                self.of[name] = yield from part(experiment(*task), i / count, (i + 1) / count)


def this_first(stops: Sequence[int], value: int) -> list[int]:
    """The order of a sweep: the value on screen, and then every other stop."""
    return [value, *(stop for stop in stops if stop != value)]


def cached_steps[**P, T](most: int) -> Callable[[Callable[P, Steps[T]]], Callable[P, Steps[T]]]:
    """`lru_cache` for steps. Visitors share finished results, times included, and only read."""

    def decorate(steps: Callable[P, Steps[T]]) -> Callable[P, Steps[T]]:
        place: Callable[..., list[T]] = lru_cache(most)(lambda *_, **__: [])

        @wraps(steps)
        def remembering(*arguments: P.args, **named: P.kwargs) -> Steps[T]:
            kept = place(*arguments, **named)
            if not kept:
                kept.append((yield from steps(*arguments, **named)))
            return kept[0]

        return remembering

    return decorate

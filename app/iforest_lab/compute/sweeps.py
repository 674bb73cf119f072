"""Running one experiment for many settings, and sharing its results."""

import pickle
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache, wraps
from typing import Any

from iforest.utils.progress import Steps, part
from iforest_lab.compute.jobs import Job

type Task = tuple[Hashable, ...]  # an experiment's arguments


class Store:
    """Results that are worked out while the static site is built. Anywhere else it stays empty."""

    def __init__(self) -> None:
        self.pickled: dict[str, bytes] = {}  # so that no lesson is imported before it is opened
        self.is_filling = False

    def get(self, experiment: Callable[..., object], task: Task) -> Any:
        pickled = self.pickled and self.pickled.get(self._name(experiment, task))
        return pickle.loads(pickled) if pickled else None

    def offer(self, experiment: Callable[..., object], task: Task, result: object) -> None:
        if self.is_filling:
            self.pickled[self._name(experiment, task)] = pickle.dumps(result)

    def _name(self, experiment: Callable[..., object], task: Task) -> str:
        return f"{experiment.__module__}.{experiment.__name__}{task}"


store = Store()


class Sweep[K, T](Job[None]):
    """Each result is filed as soon as it is in, so that a picture can fill up.

    Until then, a stored result stands in for it.
    """

    def __init__(
        self, experiment: Callable[..., Steps[T]], tasks: Mapping[K, Task], known: Mapping[Task, T]
    ) -> None:
        self._tasks = tasks
        self.by_task = {task: known[task] for task in tasks.values() if task in known}
        found = {
            name: known[task] if task in known else store.get(experiment, task)
            for name, task in tasks.items()
        }
        self.of: dict[K, T] = {name: result for name, result in found.items() if result is not None}
        super().__init__(self._run(experiment))

    def _run(self, experiment: Callable[..., Steps[T]]) -> Steps[None]:
        count = len(self._tasks)
        for i, (name, task) in enumerate(self._tasks.items()):
            if task not in self.by_task:
                self.by_task[task] = yield from part(experiment(*task), i / count, (i + 1) / count)
            self.of[name] = self.by_task[task]


def this_first(stops: Sequence[int], value: int) -> list[int]:
    """The order of a sweep: the value on screen, and then every other stop."""
    return [value, *(stop for stop in stops if stop != value)]


def cached_steps[**P, T](
    most: int, is_timed: bool = False
) -> Callable[[Callable[P, Steps[T]]], Callable[P, Steps[T]]]:
    """`lru_cache` for steps. Visitors share finished results, times included, and only read.

    A stored result has NaN for a time, so an experiment that `is_timed` is run all the same.
    """

    def decorate(steps: Callable[P, Steps[T]]) -> Callable[P, Steps[T]]:
        place: Callable[..., list[T]] = lru_cache(most)(lambda *_, **__: [])

        @wraps(steps)
        def remembering(*arguments: P.args, **named: P.kwargs) -> Steps[T]:
            kept, task = place(*arguments, **named), (*arguments, *named.items())
            if not kept:
                stored = None if is_timed else store.get(steps, task)
                kept.append((yield from steps(*arguments, **named)) if stored is None else stored)
                store.offer(steps, task, kept[0])
            return kept[0]

        return remembering

    return decorate

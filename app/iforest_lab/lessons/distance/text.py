"""What the page says about the cost of cuts and of distances."""

from collections.abc import Callable, Iterator

from markupsafe import Markup

from iforest_lab.compute.timing import RUNS
from iforest_lab.lessons.distance.costs import Cost
from iforest_lab.lessons.distance.state import Distance
from iforest_lab.lessons.shared.staged import counted, while_asking
from iforest_lab.messages import number, say, trimmed
from iforest_lab.ui.text import Text


def kilobytes(size: float) -> str:
    return number(size / 1000, 1 if size < 5000 else 0)


class DistanceText(Text[Distance]):
    RIGHT_GUESS = "a"
    TELLS_WHILE_ASKING = True

    def __init__(self, lesson: Distance) -> None:
        super().__init__(lesson)
        self.points = counted("points", lesson.n)
        self.others = trimmed(lesson.n - 1)
        self.cuts_in_this_tree = len(lesson.path) - 1
        self._forest, self._rival = (lesson.cost_of(method, lesson.n) for method in lesson.METHODS)

    def status(self) -> Iterator[Markup]:
        lesson = self.lesson
        if lesson.is_asking:
            yield from while_asking(lesson)
            return
        yield say(
            "distance.status.point",
            points=self.points,
            comparisons=counted("comparisons", lesson.comparisons),
            distances=counted("distances", lesson.n - 1),
        )
        if self._forest and self._rival:
            ratio = self._rival.comparisons / self._forest.comparisons
            times = round(max(ratio, 1 / ratio), 1)
            verdict = "even" if times == 1 else "cheaper" if ratio > 1 else "dearer"
            yield say(f"distance.status.{verdict}", ratio=number(times, 1))
        if lesson.timing and lesson.timing.result:
            forest, rival = (number(1000 * seconds, 1) for seconds in lesson.timing.result)
            yield say("distance.status.timed", forest=forest, rival=rival, count=RUNS)
        else:
            yield say("distance.status.memory", forest=self.forest_memory, rival=self.points_memory)

    def reveal(self) -> Markup:
        few, many = self.lesson.small_and_large
        return say(
            "distance.predict.reveal",
            few=counted("points", few.n),
            many=trimmed(many.n),
            before=counted("comparisons", few.comparisons),
            after=trimmed(many.comparisons),
        )

    @property
    def some_not_drawn(self) -> bool:
        return bool(self.lesson.n - 1 > self.lesson.MOST_DRAWN)

    @property
    def forest_memory(self) -> Markup:
        return say("distance.kilobytes", size=kilobytes(self.lesson.model_bytes))

    @property
    def points_memory(self) -> Markup:
        return say("distance.kilobytes", size=kilobytes(self.lesson.X.nbytes))

    @property
    def cuts_plot(self) -> Markup:
        lesson, count = self.lesson, self.cuts_in_this_tree
        left = lesson.shown.size[lesson.path[-1]]
        return say("distance.cuts_plot", count=count, tree=lesson.tree, left=left)

    @property
    def counts_plot(self) -> Markup:
        return self._costs("distance.counts_plot", lambda cost: trimmed(cost.comparisons))

    @property
    def memory_plot(self) -> Markup:
        return self._costs("distance.memory_plot", lambda cost: kilobytes(cost.memory))

    def _costs(self, key: str, spell: Callable[[Cost], str]) -> Markup:
        if not (self._forest and self._rival):
            return say("practice.waiting")
        return say(key, forest=spell(self._forest), rival=spell(self._rival))

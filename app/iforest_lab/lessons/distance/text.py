"""What the page says about the cost of cuts and of distances."""

from collections.abc import Callable, Iterator

from markupsafe import Markup

from iforest_lab.lessons.distance.costs import Cost
from iforest_lab.lessons.distance.state import Distance
from iforest_lab.messages import number, say, trimmed
from iforest_lab.ui.text import Text


class DistanceText(Text[Distance]):
    RIGHT_GUESS = "a"

    def __init__(self, lesson: Distance) -> None:
        super().__init__(lesson)
        self.others = trimmed(lesson.n - 1)
        self.cuts_in_this_tree = len(lesson.path) - 1
        self._forest, self._rival = (lesson.cost_of(method, lesson.n) for method in lesson.METHODS)

    def status(self) -> Iterator[Markup]:
        n, comparisons = trimmed(self.lesson.n), trimmed(self.lesson.comparisons)
        yield say("distance.status.point", n=n, comparisons=comparisons, others=self.others)
        if self._forest and self._rival:
            ratio = self._rival.comparisons / self._forest.comparisons
            key = "distance.status.cheaper" if ratio > 1 else "distance.status.dearer"
            yield say(key, ratio=number(max(ratio, 1 / ratio), 1))

    def reveal(self) -> Markup:
        few, many = self.lesson.small_and_large
        return say(
            "distance.predict.reveal",
            few=trimmed(few.n),
            many=trimmed(many.n),
            before=trimmed(few.comparisons),
            after=trimmed(many.comparisons),
        )

    @property
    def some_not_drawn(self) -> bool:
        return bool(self.lesson.n - 1 > self.lesson.MOST_DRAWN)

    @property
    def forest_memory(self) -> Markup:
        return say("distance.kilobytes", size=number(self.lesson.model_bytes / 1000, 0))

    @property
    def points_memory(self) -> Markup:
        decimals = 1 if self.lesson.n < 512 else 0
        return say("distance.kilobytes", size=number(self.lesson.X.nbytes / 1000, decimals))

    @property
    def cuts_plot(self) -> Markup:
        lesson, count = self.lesson, self.cuts_in_this_tree
        left = lesson.shown.size[lesson.path[-1]]
        return say("distance.cuts_plot", count=count, tree=lesson.tree, left=left)

    @property
    def counts_plot(self) -> Markup:
        return self._costs("distance.counts_plot", lambda cost: trimmed(cost.comparisons))

    @property
    def times_plot(self) -> Markup:
        return self._costs("distance.times_plot", lambda cost: number(1000 * cost.seconds, 1))

    def _costs(self, key: str, spell: Callable[[Cost], str]) -> Markup:
        if not (self._forest and self._rival):
            return say("practice.waiting")
        return say(key, forest=spell(self._forest), rival=spell(self._rival))

"""What the page says about the points that are followed."""

from collections.abc import Iterator

from markupsafe import Markup

from iforest import c
from iforest_lab.lessons.forest.state import Followed, Forest, wrong_order
from iforest_lab.lessons.shared.plane import MAX_TREES
from iforest_lab.messages import number, say, trimmed
from iforest_lab.ui.text import Text


class ForestText(Text[Forest]):
    RIGHT_GUESS = "b"
    TELLS_WHILE_ASKING = True

    def __init__(self, lesson: Forest) -> None:
        super().__init__(lesson)
        self._odd, self._ordinary = lesson.followed["odd"], lesson.followed["ordinary"]

    def status(self) -> Iterator[Markup]:
        lesson, odd, ordinary = self.lesson, self._odd, self._ordinary
        if lesson.trees == 1:
            yield say(
                "forest.status.one_tree", odd=self.latest(odd), ordinary=self.latest(ordinary)
            )
        else:
            yield say(
                "forest.status.many",
                trees=lesson.trees,
                odd=number(odd.mean),
                ordinary=number(ordinary.mean),
                odd_error=number(odd.standard_error),
                ordinary_error=number(ordinary.standard_error),
            )
        if new := lesson.followed.get("new"):
            x, y = map(lesson.points.frame.written, new.place, (0, 1), strict=True)
            lower, n = int((lesson.scores < new.score - 1e-9).sum()), len(lesson.points)
            yield say("forest.status.new", x=x, y=y, score=number(new.score), lower=lower, n=n)
        elif self.n_wrong:
            yield say("forest.status.wrong", count=self.n_wrong)
        elif self._extra(ordinary) and lesson.trees == 1:
            yield say("forest.status.twins", extra=trimmed(self._extra(ordinary)))

    def reveal(self) -> Markup:
        wrong = self.lesson.wrong_trees
        first = wrong[0] if len(wrong) else 0
        return say("forest.predict.reveal", count=len(wrong), trees=MAX_TREES, first=first)

    @property
    def n_wrong(self) -> int:
        return len(wrong_order(self._odd.depths, self._ordinary.depths))

    def latest(self, point: Followed) -> str:
        """The cuts that a replay shows, and what identical points add."""
        extra = self._extra(point)
        return trimmed(point.latest - extra) + (f" + {trimmed(extra)}" if extra else "")

    def _extra(self, point: Followed) -> float:
        tree = self.lesson.forest.trees[-1]
        return c(int(tree.size[tree.leaves(point.place)[0]]))

    @property
    def plane_plot(self) -> Markup:
        scores = self.lesson.map
        return say("forest.plane_plot", low=number(scores.min()), high=number(scores.max()))

    @property
    def histogram_plot(self) -> Markup:
        odd, ordinary = self._odd.depths, self._ordinary.depths
        return say(
            "forest.histogram_plot",
            odd_least=trimmed(odd.min()),
            odd_most=trimmed(odd.max()),
            least=trimmed(ordinary.min()),
            most=trimmed(ordinary.max()),
        )

    @property
    def means_plot(self) -> Markup:
        odd, ordinary = number(self._odd.mean), number(self._ordinary.mean)
        return say("forest.means_plot", odd=odd, ordinary=ordinary)

"""What the page says about the points that are followed."""

from collections.abc import Iterator

from markupsafe import Markup

from iforest_lab.lessons.forest.state import Forest
from iforest_lab.messages import number, say, score_band, trimmed
from iforest_lab.ui.text import Text


class ForestText(Text[Forest]):
    RIGHT_GUESS = "c"

    def __init__(self, lesson: Forest) -> None:
        super().__init__(lesson)
        self._odd, self._ordinary = lesson.followed["odd"], lesson.followed["ordinary"]

    def status(self) -> Iterator[Markup]:
        odd, ordinary = self._odd, self._ordinary
        if self.lesson.trees == 1:
            odd_cuts, ordinary_cuts = trimmed(odd.latest), trimmed(ordinary.latest)
            yield say("forest.status.one_tree", odd=odd_cuts, ordinary=ordinary_cuts)
        else:
            yield say(
                "forest.status.many",
                trees=self.lesson.trees,
                odd=number(odd.mean),
                ordinary=number(ordinary.mean),
                odd_error=number(odd.standard_error),
                ordinary_error=number(ordinary.standard_error),
            )
        if new := self.lesson.followed.get("new"):
            (x, y), reading = map(number, new.place), say(f"reading.{score_band(new.score)}")
            yield say("forest.status.new", x=x, y=y, score=number(new.score), reading=reading)

    def reveal(self) -> Markup:
        few, many = map(number, self.lesson.standard_errors)
        return say("forest.predict.reveal", few=few, many=many)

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

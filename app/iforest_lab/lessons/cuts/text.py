"""What the page says about the latest cut, and about the forest's verdict."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup

from iforest import c
from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.messages import number, say, score_band, trimmed
from iforest_lab.plots.tree import MAX_TIPS
from iforest_lab.ui.text import Text


class CutsText(Text[Cuts]):
    RIGHT_GUESS = "b"

    def status(self) -> Iterator[Markup]:
        lesson, left = self.lesson, self.lesson.left_in_cell
        if lesson.cut:
            step = lesson.steps[lesson.cut - 1]
            yield say(
                "cuts.status.cut",
                cut=lesson.cut,
                column=say(f"axes.{lesson.points.frame.axes}.short{step.column}"),
                threshold=number(step.threshold),
                low=number(step.low),
                high=number(step.high),
            )
            if not lesson.done:
                discarded = step.rows_before - left
                yield say("cuts.status.left", count=discarded, left=left, point=lesson.point)
        elif not lesson.done:
            yield say("cuts.status.start", point=lesson.point, count=left - 1)
        if lesson.done:
            yield from self._at_the_leaf()

    def _at_the_leaf(self) -> Iterator[Markup]:
        lesson, left = self.lesson, self.lesson.left_in_cell
        if left == 1:
            yield say("cuts.status.alone", point=lesson.point, count=lesson.cut)
        else:
            yield say("cuts.status.twins", point=lesson.point, left=left, extra=trimmed(c(left)))
        yield say(
            "cuts.status.verdict",
            trees=lesson.n_trees,
            mean=self.depths["mean"],
            score=number(lesson.score),
            reading=say(f"reading.{score_band(lesson.score)}"),
        )

    def reveal(self) -> Markup:
        odd, middle = (number(cuts, 1) for cuts in self.lesson.typical_cuts)
        point = self.lesson.point
        return say("cuts.predict.reveal", point=point, odd=odd, middle=middle, **self.depths)

    def snippet_values(self) -> dict[str, object]:
        return {"tree": self.lesson.tree - 1}

    @cached_property
    def depths(self) -> dict[str, str]:
        """The point's least, greatest and mean count of cuts."""
        h = self.lesson.depths
        return {"least": trimmed(h.min()), "most": trimmed(h.max()), "mean": number(h.mean())}

    @property
    def in_this_tree(self) -> Markup:
        h = self.lesson.depths[self.lesson.tree - 1]
        return say("cuts.n_cuts", count=h, shown=trimmed(h))

    @property
    def plane_plot(self) -> Markup:
        lesson, (x, y) = self.lesson, map(number, self.lesson.x)
        n, left = len(lesson.points), lesson.left_in_cell
        return say("cuts.plane_plot", n=n, point=lesson.point, x=x, y=y, left=left)

    @property
    def has_folded_branches(self) -> bool:
        return bool(self.lesson.shown.is_cut.sum() >= MAX_TIPS)

"""What the page says about the latest cut, and about the forest's verdict."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup

from iforest import c
from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.messages import number, say, trimmed
from iforest_lab.plots.tree import MAX_TIPS
from iforest_lab.ui.text import Text


class CutsText(Text[Cuts]):
    RIGHT_GUESS = "b"
    TELLS_WHILE_ASKING = True

    def status(self) -> Iterator[Markup]:
        lesson, left, frame = self.lesson, self.lesson.left_in_cell, self.lesson.points.frame
        kind = "new" if lesson.probe else "status"
        if lesson.cut:
            step = lesson.steps[lesson.cut - 1]
            values = {name: getattr(step, name) for name in ("threshold", "low", "high")}
            written = {name: frame.written(value, step.column) for name, value in values.items()}
            yield say("cuts.status.cut", cut=lesson.cut, column=frame.name(step.column), **written)
            if not lesson.done:
                discarded = step.rows_before - left
                yield say(f"cuts.{kind}.left", count=discarded, left=left, point=lesson.point)
        elif not lesson.done:
            if lesson.hides_answer:
                yield say("cuts.status.terms")
            yield say(f"cuts.{kind}.start", point=lesson.point, count=left - 1)
        if lesson.done:
            yield from self._at_the_leaf()

    def _at_the_leaf(self) -> Iterator[Markup]:
        lesson, left = self.lesson, self.lesson.left_in_cell
        if lesson.probe:
            yield say("cuts.new.leaf", count=lesson.cut)
        elif left == 1:
            yield say("cuts.status.alone", point=lesson.point, count=lesson.cut)
        if left > 1:
            extra, h = trimmed(c(left)), trimmed(lesson.cut + c(left))
            yield say("cuts.status.twins", count=left, cuts=lesson.cut, extra=extra, h=h)
        if lesson.is_asking:
            yield say("lab.guess_first")
            return
        means = lesson.every_depth.mean(axis=1)
        yield say(
            "cuts.status.verdict",
            trees=lesson.n_trees,
            mean=self.depths["mean"],
            count=int((means > lesson.depths.mean() + 1e-9).sum()),
            n=len(means),
        )

    def reveal(self) -> Markup:
        odd, middle = (number(cuts, 1) for cuts in self.lesson.mean_cuts)
        return say("cuts.predict.reveal", trees=self.lesson.n_trees, odd=odd, middle=middle)

    def snippet_values(self) -> dict[str, object]:
        return {"tree": self.lesson.tree - 1}

    @cached_property
    def depths(self) -> dict[str, str]:
        """The point's least, greatest and mean count of cuts."""
        h = self.lesson.depths
        return {"least": trimmed(h.min()), "most": trimmed(h.max()), "mean": number(h.mean())}

    @property
    def in_this_tree(self) -> Markup:
        """Identical points add to the cuts that are replayed."""
        lesson = self.lesson
        cuts, h = len(lesson.steps), lesson.depths[lesson.tree - 1]
        shown = f"{cuts} + {trimmed(h - cuts)}" if h > cuts else cuts
        return say("cuts.n_cuts", count=0 if h > cuts else cuts, shown=shown)

    @property
    def followed(self) -> Markup:
        lesson = self.lesson
        return say("forest.kind.new") if lesson.probe else say("lab.point", point=lesson.point)

    @property
    def plane_plot(self) -> Markup:
        lesson = self.lesson
        x, y = map(lesson.points.frame.written, lesson.x, (0, 1), strict=True)
        return say("cuts.plane_plot", n=len(lesson.points), x=x, y=y, left=lesson.left_in_cell)

    @property
    def tree_plot(self) -> Markup:
        lesson = self.lesson
        if lesson.hides_answer:
            return say("cuts.growing_plot", depth=lesson.cut)
        return say("cuts.tree_plot", height=lesson.shown.height, depth=len(lesson.steps))

    @property
    def has_folded_branches(self) -> bool:
        return bool(self.lesson.shown.is_cut.sum() >= MAX_TIPS)

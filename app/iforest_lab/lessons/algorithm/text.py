"""What the page says about the line of pseudocode that is being carried out."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from markupsafe import Markup

from iforest import c
from iforest_lab.lessons.algorithm.pseudocode import SCORING, TRAINING
from iforest_lab.lessons.algorithm.state import Algorithm
from iforest_lab.messages import number, say, score_band
from iforest_lab.ui.text import Text


class AlgorithmText(Text[Algorithm]):
    RIGHT_GUESS = "c"
    # Each stage's lines, by their numbers on the page.
    STAGES: ClassVar = {
        "training": dict(enumerate(TRAINING, 1)),
        "scoring": dict(enumerate(SCORING, 1 + len(TRAINING))),
    }
    INDENTED = "stop", "column", "threshold", "split", "walk", "leaf"

    def status(self) -> Iterator[Markup]:
        yield say(f"algorithm.status.{self.lesson.case}", **self.values)

    def reveal(self) -> Markup:
        return say("algorithm.predict.reveal", extra=number(c(5)), h=number(4 + c(5)))

    @cached_property
    def values(self) -> dict[str, object]:
        """The live value of each variable, for the messages."""
        lesson = self.lesson
        forest, tree, node, depths = lesson.forest, lesson.shown, lesson.now.node, lesson.depths
        numbers = {
            "x": lesson.x[0],
            "y": lesson.x[1],
            "extra": c(tree.size[node]),
            "h": tree.h[node],
        }
        numbers |= {
            "typical": c(forest.psi),
            "score": lesson.score,
            "mean": depths.sum() / lesson.trees,
        }
        values = {"psi": forest.psi, "n": len(lesson.points), "limit": forest.height_limit}
        values |= {"tree": lesson.now.tree + 1, "trees": lesson.trees, "point": lesson.point}
        values |= {"size": tree.size[node], "depth": tree.depth[node]}
        words = {
            "terms": " + ".join(map(number, depths)),
            "reading": say(f"reading.{score_band(lesson.score)}"),
        }
        if (cut := lesson.cutting) is not None:
            column, left = tree.column[cut], tree.left[cut]
            numbers |= {"low": tree.low[cut], "high": tree.high[cut]}
            numbers |= {"threshold": tree.threshold[cut], "value": lesson.x[column]}
            values |= {"left": tree.size[left], "right": tree.size[left + 1]}
            words["column"] = say(f"axes.{lesson.points.frame.axes}.short{column}")
        return {**values, **words, **{name: number(value) for name, value in numbers.items()}}

    @property
    def tally(self) -> list[str]:
        """Each tree's h and then their mean, with a dot for what is still to come."""
        lesson, depths = self.lesson, self.lesson.depths
        mean = number(depths.mean()) if lesson.now.line in ("average", "normalise") else "·"
        return [*map(number, depths), *["·"] * (lesson.trees - len(depths)), mean]

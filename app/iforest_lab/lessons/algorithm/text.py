"""What the page says about the line of pseudocode that is being carried out."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np
from markupsafe import Markup

from iforest import c, scoring
from iforest_lab.lessons.algorithm.pseudocode import SCORING, TRAINING
from iforest_lab.lessons.algorithm.state import Algorithm
from iforest_lab.messages import number, say, with_enough_decimals
from iforest_lab.ui.text import Text


class AlgorithmText(Text[Algorithm]):
    RIGHT_GUESS = "c"
    TELLS_WHILE_ASKING = True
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

    def snippet_values(self) -> dict[str, object]:
        lesson = self.lesson
        return {"decimals": lesson.points.frame.decimals[lesson.shown.column[lesson.cutting or 0]]}

    @cached_property
    def values(self) -> dict[str, object]:
        """The live value of each variable, for the messages."""
        lesson = self.lesson
        forest, tree, node, depths = lesson.forest, lesson.shown, lesson.now.node, lesson.depths
        frame = lesson.points.frame
        values: dict[str, object] = {"psi": forest.psi, "n": len(lesson.points)}
        values |= {"tree": lesson.now.tree + 1, "trees": lesson.trees, "point": lesson.point}
        values |= {"size": tree.size[node], "depth": tree.depth[node], "limit": forest.height_limit}
        values |= {"x": frame.written(lesson.x[0], 0), "y": frame.written(lesson.x[1], 1)}
        values |= {"extra": number(c(tree.size[node])), "h": number(tree.h[node])}
        if lesson.now.line == "average":
            terms = with_enough_decimals(lambda *h: np.mean(h), *depths)
            values |= {"terms": " + ".join(terms), "mean": number(depths.mean())}
        if lesson.now.line == "normalise":
            mean, average = with_enough_decimals(scoring.score, depths.mean(), c(forest.psi))
            values |= {"mean": mean, "typical": average, "score": number(lesson.score)}
        if (cut := lesson.cutting) is not None:
            column, left = tree.column[cut], tree.left[cut]
            along = {"low": tree.low[cut], "high": tree.high[cut], "value": lesson.x[column]}
            along["threshold"] = tree.threshold[cut]
            values |= {name: frame.written(value, column) for name, value in along.items()}
            values |= {"left": tree.size[left], "right": tree.size[left + 1]}
            values["column"] = frame.name(column)
        return values

    @property
    def tally(self) -> list[str]:
        """Each tree's h and then their mean, with a dot for what is still to come."""
        lesson, depths = self.lesson, self.lesson.depths
        mean = number(depths.mean()) if lesson.now.line in ("average", "normalise") else "·"
        return [*map(number, depths), *["·"] * (lesson.trees - len(depths)), mean]

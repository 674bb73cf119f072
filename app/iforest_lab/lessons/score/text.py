"""What the page says about one point of the score curve."""

import operator
from collections.abc import Iterator

from markupsafe import Markup

from iforest import c, score_from_path_length, scoring
from iforest_lab.lessons.score.state import Score
from iforest_lab.messages import number, say, score_band, trimmed, with_enough_decimals
from iforest_lab.ui.text import Text


class ScoreText(Text[Score]):
    RIGHT_GUESS = "a"

    def status(self) -> Iterator[Markup]:
        lesson = self.lesson
        if lesson.row is not None:
            x, y = map(
                lesson.points.frame.written, lesson.points.X[lesson.row], (0, 1), strict=True
            )
            yield say("score.status.real", point=lesson.row + 1, x=x, y=y)
        depth, average = with_enough_decimals(operator.truediv, lesson.depth, c(lesson.n))
        yield say(
            "score.status.value",
            depth=depth,
            ratio=number(lesson.depth / c(lesson.n)),
            average=average,
            n=trimmed(lesson.n),
            score=number(lesson.score),
        )
        yield say(f"score.status.{score_band(lesson.score)}")

    def reveal(self) -> Markup:
        """Six cuts among few rows, and among many."""
        small, large = (number(c(n)) for n in (30, 1024))
        before, after = (number(float(score_from_path_length(6, n))) for n in (30, 1024))
        return say("score.predict.reveal", small=small, large=large, before=before, after=after)

    @property
    def exponent(self) -> list[str]:
        """E[h] and c(n), as the formula shows them."""
        return with_enough_decimals(scoring.score, self.lesson.depth, c(self.lesson.n), shown=3)

    @property
    def c_of_n(self) -> dict[str, float]:
        """c(n) three ways."""
        n = self.lesson.n
        simulated = self.lesson.simulated[n - 2]
        return {"simulated": simulated, "exact": c(n), "estimate": c(n, exact=False)}

    @property
    def plane_plot(self) -> Markup:
        scores = self.lesson.real_scores
        low, high = number(scores.min()), number(scores.max())
        return say("score.plane_plot", n=len(scores), low=low, high=high)

    @property
    def failed_search(self) -> Markup:
        tree, target, leaf = self.lesson.example
        mean = number(c(int(tree.size[0])))
        return say("score.origin.failed", target=target, depth=tree.depth[leaf], typical=mean)

"""What the page says about one point of the score curve."""

from collections.abc import Iterator

from markupsafe import Markup

from iforest import c, score_from_path_length
from iforest_lab.lessons.score.state import Score
from iforest_lab.messages import number, say, score_band, trimmed
from iforest_lab.ui.text import Text


class ScoreText(Text[Score]):
    RIGHT_GUESS = "a"

    def status(self) -> Iterator[Markup]:
        lesson = self.lesson
        if lesson.row is not None:
            yield say("score.status.real", point=lesson.row + 1)
        yield say(
            "score.status.value",
            depth=number(lesson.depth),
            ratio=number(lesson.depth / c(lesson.n)),
            typical=number(c(lesson.n)),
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
        typical = number(c(int(tree.size[0])))
        return say("score.origin.failed", target=target, depth=tree.depth[leaf], typical=typical)

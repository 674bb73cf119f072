"""From a table to its findings: which rows are flagged, why, when, and how sure that is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from markupsafe import Markup

from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.progress import Steps
from iforest_lab.findings import sentences
from iforest_lab.findings.case import Case
from iforest_lab.findings.episodes import Episode, Timeline
from iforest_lab.findings.explanation import Explanation, explain_rows
from iforest_lab.findings.features.peers import Groups
from iforest_lab.findings.labels import Labels, read_labels
from iforest_lab.findings.names import RowNames
from iforest_lab.findings.options import Options
from iforest_lab.findings.ranking import Order, Ranking, far_first, rank_rows
from iforest_lab.findings.threshold import Threshold
from iforest_lab.messages import number, say


def analyse(case: Case, options: Options, with_votes: bool = True) -> Steps[Findings]:
    """Score every row, and draw the line."""
    timeline = timeline_of(case, options.time, options.scoring.within)
    labels = labels_of(case, options.label)
    ranking = yield from rank_rows(case, options.scoring, with_votes)
    return Findings(ranking, options, RowNames(case.table, options.names), timeline, labels)


def timeline_of(case: Case, time: int | None, within: int | None) -> Timeline | None:
    if time is None:
        return None
    columns = case.table.columns
    groups = None if within is None else Groups(columns[within], None)
    return Timeline(columns[time].times, groups)


def labels_of(case: Case, label: int | None) -> Labels | None:
    return None if label is None else read_labels(case.table.columns[label])


def why_left_out(case: Case, options: Options, j: int) -> Markup:
    kind, role = case.training_column(j).kind, options.role(case, j)
    if j == options.scoring.within:
        return say("kind.within")
    if j in (options.time, options.label):
        return say("role.time" if j == options.time else "role.label")
    if kind == "result" or (kind in ("constant", "empty") and role == "quantity"):
        return say(f"kind.{kind}")
    if role not in ("quantity", "log"):
        return say(f"role.{role}")
    return say(
        f"kind.{'unused' if case.model else 'number' if case.can_compare(j) else 'unmatched'}"
    )


@dataclass(frozen=True, eq=False)
class Findings:
    """A ranking with a line through it. Another line needs no new ranking."""

    ranking: Ranking
    options: Options
    names: RowNames
    timeline: Timeline | None
    labels: Labels | None

    @cached_property
    def threshold(self) -> Threshold:
        """The user's, with the usual line filled in if they chose none."""
        chosen, case = self.options.threshold, self.ranking.case
        if chosen.by != "auto":
            return chosen
        # A model has seen the far-out values of the table that it was fitted on, and has its say.
        flags_far = chosen.flags_far and not (case.model and case.basis == "table")
        return Threshold("auto", self.ranking.usual_line[1], flags_far)

    @property
    def order(self) -> Order:
        return self.ranking.far_first if self.threshold.flags_far else self.ranking.by_score

    @cached_property
    def flagged(self) -> Bools:
        return self.threshold.flag(self.order.priority)

    @cached_property
    def count(self) -> int:
        return int(self.flagged.sum())

    @cached_property
    def line(self) -> float:
        """The score at which the line lies."""
        if self.threshold.by in ("auto", "score"):
            return self.threshold.amount
        scores = self.ranking.scores
        by_score = scores[self.flagged & (self.order.priority <= 1)]
        highest_below = np.nextafter(scores[~self.flagged].max(initial=0), 1)
        return float(by_score.min() if len(by_score) else highest_below)

    @property
    def score_range(self) -> tuple[float, float]:
        """For the axis of a picture."""
        scores, line = self.ranking.scores, self.line
        return min(scores.min(), line, 0.4) - 0.02, max(scores.max(), line, 0.7) + 0.03

    @cached_property
    def below_line(self) -> int:
        """How many rows are flagged by a check alone."""
        return int((self.flagged & (self.ranking.scores < self.line)).sum())

    @cached_property
    def decimals(self) -> int:
        """Enough to write the line so that the same rows lie above it."""
        scores, above = self.ranking.scores, (self.ranking.scores >= self.line).sum()

        def is_enough(decimals: int) -> bool:
            rounded = round(self.line, decimals)
            is_same = abs(rounded - self.line) < 1e-9
            may_round = decimals >= 3 and self.threshold.by != "score"  # not what the user typed
            return is_same or (may_round and (scores >= rounded).sum() == above)

        return next(filter(is_enough, range(2, 9)), 9)

    def score_text(self, score: float, decimals: int = 3) -> str:
        """With more decimals if rounding would put it on the wrong side of the written line."""
        line, is_above = round(self.line, self.decimals), score >= self.line
        enough = (d for d in range(decimals, 9) if (round(score, d) >= line) == is_above)
        return number(score, next(enough, decimals))

    def votes(self, row: int) -> int:
        """How many of the smaller forests flag a row by its score, under the same rule."""
        if self.threshold.by in ("auto", "score"):
            return int(
                self.threshold.flag(self.ranking.scores_by_forest[:, row].astype(float)).sum()
            )
        return int(self._votes_for_the_top[row])

    @cached_property
    def _votes_for_the_top(self) -> Ints:
        is_first = self.order.priority > 1  # Far-out rows take their places in any top k.
        flag, votes = self.threshold.flag, np.zeros(len(is_first), dtype=np.intp)
        for scores in self.ranking.scores_by_forest:
            votes += np.where(is_first, flag(scores), flag(np.where(is_first, 2, scores)))
        return votes

    def is_flagged_by_check(self, row: int) -> bool:
        """Whether it would be flagged whatever its score."""
        return bool(self.flagged[row] and self.order.priority[row] > 1)

    def agreement(self, row: int) -> Markup:
        key = "far_votes" if self.is_flagged_by_check(row) else "votes"
        forests = len(self.ranking.scores_by_forest)
        return say(f"summary.{key}", votes=self.votes(row), forests=forests)

    @cached_property
    def outline(self) -> Ints:
        """With a timeline: few enough rows to draw along it."""
        assert self.timeline
        return self.timeline.outline(self.order, self.flagged, slots=400)

    @cached_property
    def episodes(self) -> list[Episode]:
        return (
            self.timeline.episodes(self.ranking, self.order, self.flagged) if self.timeline else []
        )

    @cached_property
    def ranked_episodes(self) -> list[Episode]:
        """The one with the highest-ranked row first."""
        return sorted(self.episodes, key=lambda episode: episode.rank)

    def span(self, episode: Episode) -> Markup:
        """Its start and end as the table writes them, after its group if there are groups."""
        assert self.options.time is not None
        columns, within = self.ranking.table.columns, self.options.scoring.within
        start, end = (columns[self.options.time].cells[row][:40] for row in episode.rows[[0, -1]])
        span = say("time.moment" if start == end else "time.span", start=start, end=end)
        if within is None:
            return span
        return say("time.in_group", group=columns[within].cells[episode.rows[0]][:80], span=span)

    def explanations(
        self, rows: Ints, edits: Mapping[int, float] | None = None
    ) -> Iterator[Explanation]:
        return explain_rows(self.ranking, rows, edits)

    def explanation(self, row: int) -> Explanation:
        return next(self.explanations(np.array([row])))

    def rank(self, explanation: Explanation) -> int:
        """Among the other rows, so that it holds for an edited row too."""
        priority: Floats = np.array(explanation.score)
        if self.threshold.flags_far:
            priority = far_first(priority, np.array(explanation.excess))
        return int(self.order.rank_of(priority) - (self.order.priority[explanation.row] > priority))

    def reason(self, explanation: Explanation) -> Markup:
        return sentences.reason(explanation, bool(self.flagged[explanation.row]))

    def sentence(self, explanation: Explanation) -> Markup:
        """The reason, and any warning that the score understates it."""
        parts = self.reason(explanation), sentences.caveat(explanation, self.line)
        return Markup(" ").join(filter(None, parts))

    def left_out(self) -> Iterator[tuple[str, Markup]]:
        """Each column that is not scored, and why."""
        case = self.ranking.case
        for j, column in enumerate(case.table.columns):
            if j not in self.options.scoring.scales:
                yield column.shown_name, why_left_out(case, self.options, j)

    def note(self, row: int) -> Markup:
        return sentences.note(self.ranking, row)

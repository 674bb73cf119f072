"""From a table to its findings: which rows are flagged, why, and how sure that is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from markupsafe import Markup

from iforest.utils.arrays import Bools, Ints
from iforest.utils.progress import Steps
from iforest_lab.findings.case import Case
from iforest_lab.findings.explanation import Explanation
from iforest_lab.findings.options import Options
from iforest_lab.findings.ranking import Ranking, rank_rows
from iforest_lab.findings.threshold import STANDS_OUT, Threshold
from iforest_lab.messages import number, plain, say, trimmed


def analyse(case: Case, options: Options) -> Steps[Findings]:
    """Score every row, and draw the line."""
    ranking = yield from rank_rows(case, options.scored, options.seed, options.trees)
    return Findings(ranking, options.threshold, options.names)


@dataclass(frozen=True, eq=False)
class Findings:
    """A ranking with a line through it. Another line needs no new ranking."""

    ranking: Ranking
    threshold: Threshold
    names: int | None  # the column that names the rows

    @cached_property
    def flagged(self) -> Bools:
        return self.threshold.flag(self.ranking.scores)

    @cached_property
    def count(self) -> int:
        return int(self.flagged.sum())

    @property
    def line(self) -> float:
        """The score at which the line lies."""
        if self.threshold.by == "score":
            return self.threshold.amount
        return float(self.ranking.scores[self.ranking.order[max(self.count - 1, 0)]])

    @cached_property
    def votes(self) -> Ints:
        """How many of the smaller forests flag each row, by the same rule."""
        votes: Ints = np.sum(
            [self.threshold.flag(scores) for scores in self.ranking.scores_by_forest], axis=0
        )
        return votes

    @property
    def summary(self) -> Markup:
        """What was flagged, and whether anything stands out at all."""
        ranking, rows = self.ranking, f"{len(self.ranking.X):,}"
        by, amount = self.threshold
        rule = say(f"summary.rule.{by}", amount=(number if by == "score" else trimmed)(amount))
        parts = [
            say("summary.flagged", count=self.count, n=f"{self.count:,}", rows=rows, rule=rule)
        ]
        if (asked := self.threshold.asked(len(ranking.X))) not in (None, self.count):
            parts.append(say("summary.ties", asked=f"{asked:,}"))
        if ranking.scores.max() < STANDS_OUT:
            key = "summary.only_far" if len(ranking.far_rows) else "summary.nothing"
            parts.append(say(key, score=number(ranking.scores.max())))
        return Markup(" ").join(parts)

    def name(self, row: int) -> str:
        """What to call a row."""
        cell = "" if self.names is None else self.ranking.table.columns[self.names].cells[row]
        return cell[:80] or plain(say("summary.row", row=row + 1))

    def agreement(self, row: int) -> Markup:
        return say(
            "summary.votes", votes=self.votes[row], forests=len(self.ranking.scores_by_forest)
        )

    def note(self, row: int) -> Markup:
        """What a reader should know about the row's cells."""
        notes = [say("note.too_long")] * (row in self._too_long)
        for feature, far in zip(self.ranking.features, self.ranking.far[row], strict=True):
            if feature.missing[row]:
                cell, median = feature.column.cells[row][:40], feature.show(feature.median)
                key = "note.unreadable" if cell else "note.missing"
                notes.append(say(key, name=feature.name, cell=cell, median=median))
            elif far:
                value = feature.show(feature.known[row])
                notes.append(say("note.far", name=feature.name, value=value))
        return Markup(" ").join(
            notes[:8] + [say("note.more", count=len(notes) - 8)] * (len(notes) > 8)
        )

    @cached_property
    def _too_long(self) -> set[int]:
        return set(self.ranking.table.too_long)

    def explanations(
        self, rows: Ints, edits: Mapping[int, float] | None = None
    ) -> Iterator[Explanation]:
        """Why these rows score as they do, or would with `edits` to their columns."""
        X = self.ranking.X[rows]
        missing = np.column_stack([feature.missing[rows] for feature in self.ranking.features])
        for j, value in (edits or {}).items():
            X[:, j], missing[:, j] = value, False
        attributions = self.ranking.forest.explain(X) if len(rows) else X
        for row, *parts in zip(rows.tolist(), X, missing, attributions, strict=True):
            yield Explanation(self.ranking, row, *parts)

"""A line through the scores: which rows lie above it, and how sure that is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from markupsafe import Markup

from iforest import flag_top
from iforest.arrays import Bools, Floats, Ints
from iforest_lab.findings.account import Account
from iforest_lab.findings.scoring import Findings
from iforest_lab.text import number, plain, say, trimmed

STANDS_OUT = 0.6  # The paper marks this score and above as potential anomalies.
LINES = "score", "top", "share"


@dataclass(frozen=True, eq=False)
class Verdict:
    """`amount` is the least score, the number of rows or their percentage, as `by` says."""

    found: Findings
    by: str = "score"
    amount: float = STANDS_OUT
    names: int | None = None  # the column that names the rows

    @property
    def asked(self) -> int | None:
        """How many rows the line asks for, unless it is a score."""
        rows = {"top": self.amount, "share": self.amount * len(self.found.X) / 100}.get(self.by)
        return None if rows is None else min(round(rows), len(self.found.X))

    def flag(self, scores: Floats) -> Bools:
        return scores >= self.amount if self.asked is None else flag_top(scores, self.asked).flagged

    @cached_property
    def flagged(self) -> Bools:
        return self.flag(self.found.scores)

    @cached_property
    def count(self) -> int:
        return int(self.flagged.sum())

    @property
    def line(self) -> float:
        """The score at which the line lies."""
        if self.by == "score":
            return self.amount
        return float(self.found.scores[self.found.order[max(self.count - 1, 0)]])

    @cached_property
    def votes(self) -> Ints:
        """How many of the smaller forests flag each row, by the same rule."""
        votes: Ints = np.sum([self.flag(scores) for scores in self.found.scores_by_forest], axis=0)
        return votes

    @property
    def summary(self) -> Markup:
        """What was flagged, and whether anything stands out at all."""
        found, rows = self.found, f"{len(self.found.X):,}"
        amount = number(self.amount) if self.by == "score" else trimmed(self.amount)
        rule = say(f"verdict.rule.{self.by}", amount=amount)
        parts = [
            say("verdict.flagged", count=self.count, n=f"{self.count:,}", rows=rows, rule=rule)
        ]
        if self.asked not in (None, self.count):
            parts.append(say("verdict.ties", asked=f"{self.asked:,}"))
        if found.scores.max() < STANDS_OUT:
            key = "verdict.only_far" if len(found.far_rows) else "verdict.nothing"
            parts.append(say(key, score=number(found.scores.max())))
        return Markup(" ").join(parts)

    def name(self, row: int) -> str:
        """What to call a row."""
        cell = "" if self.names is None else self.found.table.columns[self.names].cells[row]
        return cell[:80] or plain(say("verdict.row", row=row + 1))

    def sureness(self, row: int) -> Markup:
        return say("verdict.votes", votes=self.votes[row], forests=len(self.found.scores_by_forest))

    def note(self, row: int) -> Markup:
        """What a reader should know about the row's cells."""
        notes = [say("note.too_long")] * (row in self._too_long)
        for feature, far in zip(self.found.features, self.found.far[row], strict=True):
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
        return set(self.found.table.too_long)

    def accounts(self, rows: Ints, edits: Mapping[int, float] | None = None) -> Iterator[Account]:
        """Why these rows score as they do, or would with `edits` to their columns."""
        X = self.found.X[rows]
        missing = np.column_stack([feature.missing[rows] for feature in self.found.features])
        for j, value in (edits or {}).items():
            X[:, j], missing[:, j] = value, False
        credits = self.found.forest.explain(X) if len(rows) else X
        for row, *parts in zip(rows.tolist(), X, missing, credits, strict=True):
            yield Account(self.found, row, *parts)

"""A ranking, a line through it, and one row to account for."""

import base64
import math
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import param

from iforest import Step, Tree
from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.findings import lab_file
from iforest_lab.findings.analysis import Findings, analyse
from iforest_lab.findings.explanation import Explanation
from iforest_lab.findings.options import (
    SCORE,
    SHARE,
    TOP,
    TREES,
    Options,
    read_changed,
    write_changed,
)
from iforest_lab.findings.ranking import Ranking
from iforest_lab.findings.report import write_report
from iforest_lab.findings.scored_csv import write_csv
from iforest_lab.findings.threshold import KINDS, Threshold
from iforest_lab.lessons.explain.uploads import TableLesson
from iforest_lab.messages import RefusalError
from iforest_lab.tables import numerals, sample
from iforest_lab.ui.lesson import action, choice, derived_from

PAGE_ROWS = 25


class Explain(TableLesson):
    """Only the table, the columns, the trees and the seed call for a new fit."""

    key = "explain"

    trees = param.Integer(default=TREES.default, bounds=TREES.bounds)
    changed = param.String(default="", doc="Columns scored or left out against the default: 1_4.")
    names = param.Integer(default=1, bounds=(0, 8), doc="The column that names the rows, or 0.")
    by = choice(KINDS)
    score = param.Number(default=SCORE.default, bounds=SCORE.bounds, step=0.005)
    top = param.Integer(default=TOP, bounds=(0, 250))
    share = param.Number(default=SHARE.default, bounds=SHARE.bounds, step=0.1)
    row = param.Integer(default=0, bounds=(0, 250), doc="From 1; 0 is whichever ranks first.")
    page = param.Integer(default=1, bounds=(1, 10), doc="Of the ranking.")
    tab = choice(["why", "columns", "replay", "file"])
    columns_page = param.Integer(default=1, bounds=(1, 100))
    tree = param.Integer(default=1, bounds=(1, 100_000))
    cut = param.Integer(default=1000, bounds=(0, 1000), doc="Cuts replayed, at most.")
    what_if = param.String(default="", doc="Edits to the row, as column_value~column_value.")

    export: Job[None] | None = None

    @derived_from("case", "changed")
    def scored(self) -> tuple[int, ...]:
        return read_changed(self.case, self.changed)

    @property
    def options(self) -> Options:
        names = self.names - 1 if self.names else None
        threshold = Threshold(self.by, getattr(self, self.by))
        return Options(self.scored, names, self.seed, self.trees, threshold)

    @derived_from("case", "scored", "seed", "trees")
    def scoring(self) -> Job[Findings]:
        return Job(analyse(self.case, self.options))

    @property
    def jobs(self) -> list[Job[Any]]:
        return [*super().jobs, self.scoring, *filter(None, [self.export])]

    @property
    def ranking(self) -> Ranking | None:
        return self.scoring.result.ranking if self.scoring.result else None

    @derived_from("ranking", "by", "score", "top", "share", "names")
    def findings(self) -> Findings:
        if self.ranking is None:
            raise RefusalError("explain.not_yet")
        return Findings(self.ranking, self.options.threshold, self.options.names)

    @derived_from("ranking", "row")
    def explanation(self) -> Explanation:
        """Of the chosen row as it is."""
        row = self.row - 1 if self.row else self.findings.ranking.order[0]
        return next(self.findings.explanations(np.array([row])))

    @derived_from("explanation", "what_if")
    def shown(self) -> Explanation:
        """Of the chosen row with the user's edits."""
        edits = {self.scored.index(j): value for j, value in self._edits(self.what_if).items()}
        rows = np.array([self.explanation.row])
        return next(self.findings.explanations(rows, edits)) if edits else self.explanation

    @derived_from("shown", "tree")
    def replay(self) -> tuple[Tree, list[Step]]:
        """One tree, and the cuts that the row meets in it."""
        trees = self.shown.ranking.forest.trees
        tree = trees[min(int(self.tree), len(trees)) - 1]
        return tree, tree.trace(self.shown.x)

    @action
    def choose(self, row: int | None, *_: float) -> None:
        if row is not None:
            self.set("row", str(row + 1))

    @action
    def advance(self, by: int) -> None:
        """Go down or up the ranking."""
        order = self.findings.ranking.order
        place = min(max(int((order == self.explanation.row).argmax()) + by, 0), len(order) - 1)
        self.set_up(row=int(order[place]) + 1, page=place // PAGE_ROWS + 1)

    @action
    def move_line(self, _: None, score: float, __: float) -> None:
        self.set_up(by="score", score=round(min(max(score, 0), 1), 3))

    @action
    def toggle(self, column: int) -> None:
        """Score a column that is left out, or leave out one that is scored."""
        if self.scored == (column,):
            raise RefusalError("explain.last_column")
        self.set("changed", write_changed(self.case, {*self.scored} ^ {column}))

    @action
    def edit(self, column: int, text: str) -> None:
        """Try another value in the chosen row. An empty one puts back the real value."""
        edits = self._edits(self.what_if)
        edits.pop(column, None)
        if text.strip():
            value = float(numerals.read([text], "point", self.data.columns[column].unit)[0])
            if math.isnan(value):
                raise RefusalError("notice.bad_value")
            edits[column] = value
        self.set("what_if", "~".join(f"{j + 1}_{value!r}" for j, value in edits.items()))

    @action
    def download(self, kind: str) -> None:
        self.export = Job(self._export(kind, self.findings))

    @action
    def try_typo(self) -> None:
        self._on_sample(sample.TYPO)
        self.edit(3, f"{float(self.data.columns[3].cells[sample.TYPO][1:]) / 100:.2f}")

    @action
    def try_mismatch(self) -> None:
        self._on_sample(sample.MISMATCH)
        self.tab = "columns"

    @action
    def try_category(self) -> None:
        self._on_sample(sample.RARE_DEPOT)
        self.changed = "3"

    def _on_sample(self, row: int) -> None:
        if self.table:  # The user's own table must not be lost to a stray click.
            raise RefusalError("explain.own_table")
        self.set_up(changed="", row=row + 1, what_if="", tab="why")

    @property
    def tries(self) -> list[str]:
        """They are set in the made-up table."""
        return [] if self.table else super().tries

    def start_over(self) -> None:
        rows, names = len(self.data), self.data.usual_names
        self.param.row.bounds = self.param.top.bounds = 0, rows
        self.param.page.bounds = 1, -(-rows // PAGE_ROWS)
        self.param.names.bounds = 0, len(self.data.columns)
        self.set_up(changed="", what_if="", row=0, page=1, columns_page=1, top=min(self.top, rows))
        self.set_up(names=0 if names is None else names + 1, export=None)

    @param.depends("row", "changed", watch=True)
    def _forget_edits(self) -> None:
        self.what_if = ""

    def _export(self, kind: str, findings: Findings) -> Steps[None]:
        stem = PurePath(self.data.source.name).stem
        ending = {"report": "-report.html", "csv": "-scored.csv", "lab": lab_file.SUFFIX}[kind]
        self.outbox.append({"begin": stem + ending})
        send = partial(_send, self.outbox)
        if kind == "csv":
            yield from write_csv(findings, send, for_excel=True)
        elif kind == "report":
            send((yield from write_report(findings)))
        else:
            settings = {name: str(getattr(self, name)) for name in self.settings()}
            settings |= {"table": "", "row": str(self.explanation.row + 1)}
            send((yield from lab_file.save(self.case, settings)))
        self.outbox.append({"end": stem + ending})

    def _edits(self, text: str) -> dict[int, float]:
        pairs = (edit.split("_") for edit in text.split("~") if text)
        return {int(number) - 1: float(value) for number, value in pairs}

    def _parse(self, name: str, text: str) -> object:
        if name == "changed":
            read_changed(self.case, text)
        if name == "what_if":
            for j, value in self._edits(text).items():
                if j not in self.scored or self.data.columns[j].numbers is None or value * 0 != 0:
                    raise ValueError(text)
        return super()._parse(name, text)


def _send(outbox: list[dict[str, str]], data: bytes) -> None:
    outbox.append({"piece": base64.b64encode(data).decode()})

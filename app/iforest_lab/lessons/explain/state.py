"""A ranking, a line through it, and one row to account for."""

import base64
import math
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import param

from iforest import Step, Tree
from iforest.arrays import Ints
from iforest.steps import Steps
from iforest_lab.findings.account import Account
from iforest_lab.findings.scoring import TREES, Findings, score_table
from iforest_lab.findings.verdict import LINES, STANDS_OUT, Verdict
from iforest_lab.jobs import Job
from iforest_lab.lessons.base import action, choice, derived_from
from iforest_lab.lessons.explain.files import TableLesson
from iforest_lab.report import write_report
from iforest_lab.tables import numerals, sample, saved
from iforest_lab.tables.export import write_csv
from iforest_lab.tables.source import OPTIONS
from iforest_lab.text import RefusalError

PAGE_ROWS, PAGE_COLUMNS = 25, 12


class Explain(TableLesson):
    """Only the table, the columns, the trees and the seed call for a new fit."""

    key = "explain"
    OPTIONS, PAGE_ROWS, PAGE_COLUMNS = OPTIONS, PAGE_ROWS, PAGE_COLUMNS

    trees = param.Integer(default=TREES, bounds=(10, 2000))
    changed = param.String(default="", doc="Columns scored or left out against the default: 1_4.")
    names = param.Integer(default=1, bounds=(0, 8), doc="The column that names the rows, or 0.")
    by = choice(LINES)
    score = param.Number(default=STANDS_OUT, bounds=(0, 1), step=0.005)
    top = param.Integer(default=10, bounds=(0, 250))
    share = param.Number(default=1.0, bounds=(0, 100), step=0.1)
    row = param.Integer(default=0, bounds=(0, 250), doc="From 1; 0 is whichever ranks first.")
    page = param.Integer(default=1, bounds=(1, 10), doc="Of the ranking.")
    tab = choice(["why", "columns", "replay", "file"])
    columns_page = param.Integer(default=1, bounds=(1, 100))
    tree = param.Integer(default=1, bounds=(1, 100_000))
    cut = param.Integer(default=1000, bounds=(0, 1000), doc="Cuts replayed, at most.")
    what_if = param.String(default="", doc="Edits to the row, as column_value~column_value.")

    export: Job[None] | None = None

    @derived_from("data", "changed")
    def scored(self) -> tuple[int, ...]:
        usual, changed = self.data.usual_scored, self._columns(self.changed)
        return tuple(sorted(set(usual) ^ changed)) if changed else usual

    @derived_from("data", "scored", "seed", "trees")
    def scoring(self) -> Job[Findings]:
        return Job(score_table(self.data, self.scored, self.seed, self.trees))

    @property
    def jobs(self) -> list[Job[Any]]:
        return [*super().jobs, self.scoring, *filter(None, [self.export])]

    @property
    def found(self) -> Findings | None:
        return self.scoring.result

    @derived_from("found", "by", "score", "top", "share", "names")
    def verdict(self) -> Verdict:
        if self.found is None:
            raise RefusalError("explain.not_yet")
        names = self.names - 1 if self.names else None
        return Verdict(self.found, self.by, getattr(self, self.by), names)

    @derived_from("found", "row")
    def account(self) -> Account:
        """Of the chosen row as it is."""
        row = self.row - 1 if self.row else self.verdict.found.order[0]
        return next(self.verdict.accounts(np.array([row])))

    @derived_from("account", "what_if")
    def shown(self) -> Account:
        """Of the chosen row with the user's edits."""
        edits = {self.scored.index(j): value for j, value in self._edits(self.what_if).items()}
        rows = np.array([self.account.row])
        return next(self.verdict.accounts(rows, edits)) if edits else self.account

    @property
    def listed(self) -> Ints:
        """This page of the ranking."""
        return self.verdict.found.order[(self.page - 1) * PAGE_ROWS :][:PAGE_ROWS]

    @derived_from("shown", "tree")
    def replay(self) -> tuple[Tree, list[Step]]:
        """One tree, and the cuts that the row meets in it."""
        trees = self.shown.found.forest.trees
        tree = trees[min(int(self.tree), len(trees)) - 1]
        return tree, tree.trace(self.shown.x)

    @action
    def choose(self, row: int | None, *_: float) -> None:
        if row is not None:
            self.set("row", str(row + 1))

    @action
    def advance(self, by: int) -> None:
        """Go down or up the ranking."""
        order = self.verdict.found.order
        place = min(max(int((order == self.account.row).argmax()) + by, 0), len(order) - 1)
        self.set_up(row=int(order[place]) + 1, page=place // PAGE_ROWS + 1)

    @action
    def move_line(self, _: None, score: float, __: float) -> None:
        self.set_up(by="score", score=round(min(max(score, 0), 1), 3))

    @action
    def toggle(self, column: int) -> None:
        """Score a column that is left out, or leave out one that is scored."""
        changed = self._columns(self.changed) ^ {column}
        if self.scored == (column,):
            raise RefusalError("explain.last_column")
        self.set("changed", "_".join(str(j + 1) for j in sorted(changed)))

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
        self.export = Job(self._export(kind, self.verdict))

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

    def _export(self, kind: str, verdict: Verdict) -> Steps[None]:
        stem = PurePath(self.data.source.name).stem
        ending = {"report": "-report.html", "csv": "-scored.csv", "lab": saved.SUFFIX}[kind]
        self.outbox.append({"begin": stem + ending})
        send = partial(_send, self.outbox)
        if kind == "csv":
            yield from write_csv(verdict, send, for_excel=True)
        elif kind == "report":
            send((yield from write_report(verdict)))
        else:
            settings = {name: str(getattr(self, name)) for name in self.settings()}
            settings |= {"table": "", "row": str(self.account.row + 1)}
            send((yield from saved.save(self.data.source, settings)))
        self.outbox.append({"end": stem + ending})

    def _columns(self, text: str) -> frozenset[int]:
        return frozenset(int(number) - 1 for number in text.split("_") if text)

    def _edits(self, text: str) -> dict[int, float]:
        pairs = (edit.split("_") for edit in text.split("~") if text)
        return {int(number) - 1: float(value) for number, value in pairs}

    def _parse(self, name: str, text: str) -> object:
        if name == "changed" and text:
            scored = self._columns(text) ^ frozenset(self.data.usual_scored)
            if self.data.source.model or not scored or scored - {*range(len(self.data.columns))}:
                raise ValueError(text)
        if name == "what_if":
            for j, value in self._edits(text).items():
                if j not in self.scored or self.data.columns[j].numbers is None or value * 0 != 0:
                    raise ValueError(text)
        return super()._parse(name, text)


def _send(outbox: list[dict[str, str]], data: bytes) -> None:
    outbox.append({"piece": base64.b64encode(data).decode()})

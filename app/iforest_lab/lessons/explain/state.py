"""A ranking, a line through it, and one row to account for."""

import base64
import math
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np
import param

from iforest import Step, Tree
from iforest.utils.arrays import Ints
from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.findings import examples, lab_file
from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.case import Case
from iforest_lab.findings.explanation import Explanation
from iforest_lab.findings.names import RowNames
from iforest_lab.findings.options import Scoring
from iforest_lab.findings.ranking import Ranking, rank_rows
from iforest_lab.findings.report import write_report
from iforest_lab.findings.scored_csv import write_csv
from iforest_lab.lessons.explain.settings import OptionsLesson
from iforest_lab.messages import RefusalError
from iforest_lab.tables import numerals, sample
from iforest_lab.ui.lesson import TRANSIENT, Animation, action, choice, derived_from

PAGE_ROWS = 25
_PIECE = 1 << 20  # bytes of a download


class Explain(OptionsLesson):
    """Only the table, the columns, the trees and the seed call for a new fit."""

    key = "explain"
    ASKS = False  # An analyst has come with a question of their own.

    row = param.Integer(default=0, bounds=(0, 250), doc="From 1; 0 is whichever ranks first.")
    listing = choice(["all", "far", "noted"], doc="The rows that the ranking lists.")
    page = param.Integer(default=1, bounds=(1, 10), doc="Of the ranking.")
    tab = choice(["why", "columns", "time", "replay", "compare", "file", "lines"])
    columns_page = param.Integer(default=1, bounds=(1, 100_000))
    tree = param.Integer(default=1, bounds=(1, 100_000))
    cut = param.Integer(default=1000, bounds=(0, 1000), doc="Cuts replayed, at most.")
    what_if = param.String(default="", doc="Edits to the row, as column_value~column_value.")
    sought = param.String(default="", precedence=TRANSIENT)  # A link must not hold the user's text.

    export: Job[None] | None = None

    @derived_from("case", "scoring")
    def ranking_job(self) -> Job[Ranking]:
        return Job(_rank_and_sort(self.case, self.scoring, self.row_names))

    @property
    def jobs(self) -> list[Job[Any]]:
        return [*super().jobs, self.ranking_job, *filter(None, [self.export])]

    @property
    def ranking(self) -> Ranking | None:
        return self.ranking_job.result

    @derived_from("ranking", "options")
    def findings(self) -> Findings:
        if self.ranking is None:
            raise RefusalError("explain.not_yet")
        return Findings(self.ranking, self.options, self.row_names, self.timeline, self.labels)

    @derived_from("row_names", "sought")
    def _matches(self) -> list[int] | None:
        return self.row_names.find(self.sought) if self.sought else None

    @derived_from("findings", "listing", "sought")
    def listed(self) -> Ints:
        """The rows in the list, in the order of the ranking."""
        ranking, rows = self.findings.ranking, self.findings.order.rows
        if self.listing != "all":
            rows = rows[(ranking.excess > 0 if self.listing == "far" else ranking.noted)[rows]]
        return rows if self._matches is None else rows[np.isin(rows, self._matches)]

    @property
    def chosen_row(self) -> int:
        return int(self.row - 1 if self.row else self.findings.order.rows[0])

    @derived_from("ranking", "chosen_row")
    def explanation(self) -> Explanation:
        """Of the chosen row as it is."""
        return self.findings.explanation(self.chosen_row)

    @derived_from("explanation", "what_if")
    def shown(self) -> Explanation:
        """Of the chosen row with the user's edits."""
        places = {f.index: j for j, f in enumerate(self.findings.ranking.features) if f.is_editable}
        edits = {places[j]: value for j, value in self._edits(self.what_if).items() if j in places}
        rows = np.array([self.explanation.row])
        return next(self.findings.explanations(rows, edits)) if edits else self.explanation

    @derived_from("shown", "tree")
    def replay(self) -> tuple[Tree, list[Step]]:
        """One tree, and the cuts that the row meets in it."""
        trees = self.shown.ranking.forest.trees
        tree = trees[min(int(self.tree), len(trees)) - 1]
        return tree, tree.trace(self.shown.seen)

    @property
    def animation(self) -> Animation | None:
        if self.tab != "replay" or not self.ranking:
            return None
        return Animation("cut", range(len(self.replay[1]) + 1))

    @action
    def choose(self, row: int | None, *_: float) -> None:
        if row is not None:
            self.set("row", str(row + 1))

    @action
    def advance(self, by: int) -> None:
        """Go down or up the list."""
        if len(rows := self.listed):
            at = np.flatnonzero(rows == self.chosen_row)
            place = min(max(int(at[0]) + by, 0), len(rows) - 1) if len(at) else 0
            self.set_up(row=int(rows[place]) + 1, page=place // PAGE_ROWS + 1)

    @action
    def find(self, text: str) -> None:
        """List the rows whose name holds this text, and choose the first."""
        self.set_up(sought=str(text).strip()[:200], listing="all", page=1)
        if self.sought and len(self.listed):
            self.row = int(self.listed[0]) + 1

    @action
    def move_line(self, _: None, score: float, __: float) -> None:
        self.set_up(by="score", score=round(min(max(score, 0), 1), 3))

    @action
    def edit(self, column: int, text: str) -> None:
        """Try another value in the chosen row. An empty one puts back the real value."""
        edits = self._edits(self.what_if)
        edits.pop(column, None)
        if text.strip():
            value = float(
                numerals.read([text], self.data.decimal, self.data.columns[column].unit)[0]
            )
            if math.isnan(value):
                raise RefusalError("notice.bad_value")
            edits[column] = value
        self.set("what_if", "~".join(f"{j + 1}_{value!r}" for j, value in edits.items()))

    @action
    def download(self, kind: str, decimal_mark: str = ".") -> None:
        """The browser adds the mark that is usual where it is."""
        self.export = Job(self._export(kind, self.findings, decimal_mark))

    @action
    def try_payments(self) -> None:
        self._open_made_up("payments", examples.LARGE_FOR_CATERER)

    @action
    def try_machine(self) -> None:
        self._open_made_up("machine", examples.SHAKING[-1])

    @action
    def try_pipeline(self) -> None:
        self._open_made_up("pipeline", examples.HUGE_INCOME)

    @action
    def try_typo(self) -> None:
        self._open_made_up("", sample.TYPO)
        self.edit(3, f"{float(self.data.columns[3].cells[sample.TYPO][1:]) / 100:.2f}")

    @action
    def try_mismatch(self) -> None:
        self._open_made_up("", sample.MISMATCH)
        self.tab = "columns"

    @action
    def try_category(self) -> None:
        self._open_made_up("", sample.RARE_DEPOT)
        self.changed = "3"

    def _open_made_up(self, name: str, row: int) -> None:
        if not self.is_made_up:  # The user's own table must not be lost to a stray click.
            raise RefusalError("explain.own_table")
        self.tab = "why"
        self.set("table", name)
        self.row = row + 1

    @property
    def tries(self) -> list[str]:
        """They are set in made-up tables."""
        return super().tries if self.is_made_up else []

    def leave(self, carried: dict[str, Any]) -> None:
        carried["table"] = self.data

    def start_over(self) -> None:
        super().start_over()
        self.param.row.bounds = 0, len(self.data)
        self.param.page.bounds = 1, -(-len(self.data) // PAGE_ROWS)
        self.set_up(
            what_if="", row=0, listing="all", sought="", page=1, columns_page=1, export=None
        )

    @param.depends("row", "changed", "roles", "within", "time", "label", watch=True)
    def _forget_edits(self) -> None:
        self.what_if = ""

    @param.depends("tab", watch=True)
    def _open_on_the_first_page(self) -> None:
        self.columns_page = 1

    @param.depends("listing", watch=True)
    def _list_from_the_top(self) -> None:
        self.page = 1

    def _export(self, kind: str, findings: Findings, decimal_mark: str) -> Steps[None]:
        stem = PurePath(self.data.source.name).stem
        ending = {"report": "-report.html", "csv": "-scored.csv", "lab": lab_file.SUFFIX}[kind]
        self.outbox.append({"begin": stem + ending})
        send = partial(_send, self.outbox)
        if kind == "csv":
            yield from write_csv(findings, send, for_excel=True, local_mark=decimal_mark)
        elif kind == "report":
            send((yield from write_report(findings)))
        else:
            settings = self.fields | {"table": "", "row": str(self.chosen_row + 1)}
            data = yield from lab_file.save(self.case, settings)
            for start in range(0, len(data), _PIECE):  # One answer must not carry it all.
                send(data[start : start + _PIECE])
                yield 1
        self.outbox.append({"end": stem + ending})

    def _edits(self, text: str) -> dict[int, float]:
        pairs = (edit.split("_") for edit in text.split("~") if text)
        return {int(number) - 1: float(value) for number, value in pairs}

    def _parse(self, name: str, text: str) -> object:
        if name == "what_if":
            for j, value in self._edits(text).items():
                if self.scoring.scales.get(j) not in ("quantity", "log") or value * 0 != 0:
                    raise ValueError(text)
        return super()._parse(name, text)


def _rank_and_sort(case: Case, scoring: Scoring, names: RowNames) -> Steps[Ranking]:
    """What the first page needs of a long table is found here, where no other visitor waits."""
    ranking = yield from rank_rows(case, scoring)
    _ = ranking.far_first.ranks, ranking.noted
    yield 1
    _ = ranking.usual_line, names.by_hash
    return ranking


def _send(outbox: list[dict[str, str]], data: bytes) -> None:
    outbox.append({"piece": base64.b64encode(data).decode()})

"""`explain`: a table's findings in Python, with no browser."""

import operator
import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import narwhals as nw

from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.progress import finish
from iforest_lab.findings import lab_file
from iforest_lab.findings.analysis import Findings, analyse
from iforest_lab.findings.choices import with_choices
from iforest_lab.findings.episodes import Episode
from iforest_lab.findings.opening import case_of
from iforest_lab.findings.options import read_options
from iforest_lab.findings.results import result_blocks
from iforest_lab.findings.summary import Summary
from iforest_lab.messages import RefusalError, plain
from iforest_lab.tables.table import unique
lazy from iforest_lab.findings.report import write_overview, write_report
lazy from iforest_lab.serving.tab import ServedTable, serve_case

type Names = Hashable | Iterable[Hashable]


class Why(NamedTuple):
    """Why one row scores as it does."""

    name: str  # of the row
    score: float
    column: str | None  # the main reason, unless nothing sets the row apart
    sentence: str
    contributions: dict[str, float]  # the cuts that each column saves it, against a typical row
    note: str


@dataclass(frozen=True, eq=False, repr=False)
class Found:
    """Its arrays are in the table's own order."""

    _findings: Findings
    _fields: dict[str, str]
    _given: Any
    _reference: Any

    @property
    def scores(self) -> Floats:
        return self._findings.ranking.scores.copy()

    @property
    def flagged(self) -> Bools:
        return self._findings.flagged.copy()

    @property
    def ranks(self) -> Ints:
        """From 1. Far-out rows come first, and the others follow by their score."""
        return self._findings.order.ranks.copy()

    @property
    def threshold(self) -> float:
        """The score at the line."""
        return self._findings.line

    @property
    def columns(self) -> list[str]:
        """The names of the scored columns."""
        return [feature.name for feature in self._findings.ranking.features]

    @property
    def episodes(self) -> list[Episode]:
        """From the earliest on. There are none without `time=`."""
        return list(self._findings.episodes)

    @property
    def summary(self) -> str:
        return " ".join(map(plain, Summary(self._findings).everything))

    def why(self, position: int) -> Why:
        """For the row at this position, counted from 0."""
        findings, n = self._findings, len(self._findings.flagged)
        if not -n <= operator.index(position) < n:
            raise IndexError(f"there is no row at position {position}: the table has {n} rows")
        explanation = findings.explanation(row := int(position) % n)
        saved = {self.columns[j]: float(explanation.saved[j]) for j in explanation.ranked}
        sentence, note = plain(findings.sentence(explanation)), plain(findings.note(row))
        return Why(
            findings.names[row], explanation.score, explanation.column, sentence, saved, note
        )

    def to_frame(self) -> Any:
        """The table with its results added, as the kind of frame that it came in."""
        frame, results = self._as_frame(), dict[str, list[Any]]()
        for _, block in result_blocks(self._findings, 50_000):
            for name, values in block.items():
                results.setdefault(name, []).extend(values)
        own = unique(frame.columns, list(results))
        frame = frame.rename(
            {old: new for old, new in zip(frame.columns, own, strict=True) if old != new}
        )
        added = (nw.new_series(*result, backend=frame.implementation) for result in results.items())
        return frame.with_columns(*added).to_native()

    def report(self, path: str | PathLike[str], cards: int | None = None) -> None:
        """Write the report to hand over, as one HTML file."""
        self._write(path, finish(write_report(self._findings, cards)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a lab file, which the lab and the commands open with its model and reference."""
        _, _, seed, trees = self._findings.options.scoring
        settings = {"seed": str(seed), "trees": str(trees)} | self._fields
        self._write(path, finish(lab_file.save(self._findings.ranking.case, settings)))

    def show(self, *, port: int | None = None, open_browser: bool = True) -> ServedTable:
        """Open it in the lab. A script waits here until Ctrl+C."""
        return serve_case(self._findings.ranking.case, self._fields, port, open_browser)

    def __repr__(self) -> str:
        return f"<{plain(Summary(self._findings).flagged)}>"

    def _repr_html_(self) -> str:
        return write_overview(self._findings)

    def _write(self, path: str | PathLike[str], data: bytes) -> None:
        target = Path(path)
        inputs = (one for one in (self._given, self._reference) if isinstance(one, str | PathLike))
        if target.exists() and any(map(target.samefile, inputs)):
            raise RefusalError("command.same_file")
        target.write_bytes(data)

    def _as_frame(self) -> nw.DataFrame[Any]:
        frame = nw.from_native(self._given, eager_only=True, pass_through=True)
        if isinstance(frame, nw.DataFrame):
            return frame
        backend: Any = next(filter(find_spec, ("pandas", "polars", "pyarrow")), None)
        if backend is None:
            raise ImportError("to_frame needs pandas, Polars or PyArrow, and none is installed")
        columns = {
            column.name: column.numbers
            if column.role == "quantity" and column.numbers is not None
            else list(column.cells)
            for column in self._findings.ranking.table.columns
        }
        return nw.from_dict(columns, backend=backend)


def explain(
    table: Any,
    model: Any = None,
    reference: Any = None,
    include: Names = (),
    exclude: Names = (),
    names: Names | None = None,
    within: Hashable | None = None,
    time: Hashable | None = None,
    label: Hashable | None = None,
    seed: int | None = None,
    *,
    roles: Mapping[Hashable, str] | None = None,
    trees: int | None = None,
    score: float | None = None,
    top: int | None = None,
    share: float | None = None,
    far: str | None = None,
) -> Found:
    """Score a table's rows, flag those that stand out, and say why.

    table, reference: a pandas, Polars or Arrow frame, an array or a path. The reference holds
        healthy rows, which the forest learns from and the table is compared with.
    model: a fitted forest (ours, scikit-learn's or PyOD's), or a Pipeline that ends in one.
    include, exclude, names: columns to score, to leave out, and to name the rows by.
    within, time, label: the columns that hold each row's group, its time, and the known cases.
    roles: changes to what columns are taken for, such as {"amount": "log"}.
    seed, trees: of the forest that is fitted if there is no model. The defaults are 0 and 1,000.
    score, top, share: a line in place of the usual one. `share` is a percentage.
    far: "flag" puts far-out rows first and flags them; "list" only notes them.
    """
    case, saved = case_of(table, model, reference)
    chosen = {"include": include, "exclude": exclude, "names": names, "roles": roles}
    chosen |= {"within": within, "time": time, "label": label, "seed": seed, "trees": trees}
    fields = with_choices(
        case, saved, chosen | {"score": score, "top": top, "share": share, "far": far}
    )
    findings = finish(analyse(case, read_options(case, fields)))
    if warning := Summary(findings).warning:
        warnings.warn(plain(warning), stacklevel=2)
    return Found(findings, fields, table, reference)


def show(
    table: Any, *arguments: Any, port: int | None = None, open_browser: bool = True, **options: Any
) -> ServedTable:
    """Open the explain lesson on a table. It takes the arguments of `explain`.

    A script waits here until Ctrl+C. A notebook or a prompt carries on, and a notebook shows the
    lab under the cell.
    """
    given = signature(explain).bind(table, *arguments, **options).arguments
    case, saved = case_of(table, given.get("model"), given.get("reference"))
    return serve_case(case, with_choices(case, saved, given), port, open_browser)

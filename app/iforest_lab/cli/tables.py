"""The commands that take a table: `score`, `report`, and `serve FILE`."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from iforest_lab.cli.output import results_to, tell, with_progress
from iforest_lab.findings import lab_file
from iforest_lab.findings.analysis import analyse
from iforest_lab.findings.case import Case
from iforest_lab.findings.options import read_options, write_changed
from iforest_lab.findings.scored_csv import write_csv
from iforest_lab.findings.threshold import KINDS
from iforest_lab.messages import RefusalError, label, plain
from iforest_lab.tables.limits import USUAL_LIMITS
from iforest_lab.tables.source import OPTIONS, Source
from iforest_lab.tables.table import Table, read_table
lazy from iforest_lab.findings.report import write_report
lazy from iforest_lab.lessons.explain.tokens import link_to_case


def link_to(arguments: Namespace) -> dict[str, str]:
    """For `serve FILE`: the fields of the link that opens the file."""
    case, fields = _open(arguments)
    return fields | link_to_case(case)


def write_results(arguments: Namespace) -> None:
    """`score` and `report`."""
    with results_to(arguments.output, arguments.file) as write:
        case, fields = _open(arguments)
        findings = with_progress(analyse(case, read_options(case, fields)), "scoring")
        tell(plain(findings.summary))
        for row in findings.ranking.far_rows[:10]:
            tell(f"{findings.name(row)}: {plain(findings.note(row))}")
        if noted := findings.ranking.noted.sum():
            tell(label("command.noted", count=noted))
        if arguments.command == "score":
            for_excel = arguments.output is not None
            with_progress(write_csv(findings, write, for_excel), "writing")
        else:
            write(with_progress(write_report(findings), "writing"))


def _open(arguments: Namespace) -> tuple[Case, dict[str, str]]:
    """The file, and as a link's fields any settings saved in it, overruled by the options."""
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    USUAL_LIMITS.check("megabytes", arguments.file.stat().st_size / 1e6)
    source, model, saved = lab_file.unpack(Source(arguments.file.name, arguments.file.read_bytes()))
    source = replace(source, **{name: given[name] for name in ("sheet", *OPTIONS) if name in given})
    if source.encoding not in OPTIONS["encoding"]:
        raise RefusalError("command.encoding", names=", ".join(OPTIONS["encoding"]))
    case = Case(with_progress(read_table(source), "reading"), model)
    try:
        scored = read_options(case, saved).scored
    except ValueError as error:
        raise RefusalError("file.saved") from error

    fields = saved | _line_and_forest(case.table, given) | _columns(case, scored, given)
    _describe(case.table, read_options(case, fields).scored)
    return case, fields


def _line_and_forest(table: Table, given: dict[str, Any]) -> dict[str, str]:
    numbers = {name: given[name] for name in ("seed", "trees", *KINDS) if name in given}
    if "top" in numbers:
        numbers["top"] = min(numbers["top"], len(table))
    numbers |= [("by", kind) for kind in KINDS if kind in numbers]  # There is at most one.
    return {name: str(value) for name, value in numbers.items()}


def _columns(case: Case, before: tuple[int, ...], given: dict[str, Any]) -> dict[str, str]:
    names = [column.name for column in case.table.columns]

    def place(name: str) -> int:
        if name not in names:
            raise RefusalError("command.no_column", name=name, names=", ".join(names[:30]))
        return names.index(name)

    scored = {*before, *map(place, given["include"])} - {*map(place, given["exclude"])}
    if not scored:
        case.table.require_scored()
        raise RefusalError("explain.last_column")
    fields = {}
    if scored != set(before):  # A saved edit may be to a column that is no longer scored.
        fields = {"changed": write_changed(case, scored), "what_if": ""}
    if "names" in given:
        fields["names"] = str(place(given["names"]) + 1 if given["names"] else 0)
    return fields


def _describe(table: Table, scored: tuple[int, ...]) -> None:
    names = ", ".join(table.columns[j].name for j in scored[:30])
    tell(label("command.read", rows=f"{len(table):,}", count=len(scored), names=names))
    if len(table.sheets) > 1:
        tell(label("command.sheet", sheet=table.sheet, sheets=", ".join(table.sheets)))
    for j, column in enumerate(table.columns):
        if j not in scored and column.kind != "number":
            tell(label("command.left_out", name=column.name, why=label(f"kind.{column.kind}")))
    for line in table.set_aside:
        tell(label("command.set_aside", line=line[:80]))

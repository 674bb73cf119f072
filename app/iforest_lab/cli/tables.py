"""The commands that take a table: `score`, `report`, and `serve FILE`."""

import shlex
from argparse import Namespace
from dataclasses import replace

from iforest_lab.cli.output import local_decimal_mark, results_to, tell, with_progress
from iforest_lab.findings.analysis import Findings, analyse, why_left_out
from iforest_lab.findings.case import Case
from iforest_lab.findings.choices import usable, with_choices
from iforest_lab.findings.lab_file import file_at
from iforest_lab.findings.options import Options, read_options
from iforest_lab.findings.scored_csv import write_csv
from iforest_lab.findings.summary import Summary
from iforest_lab.messages import RefusalError, label, plain, trimmed
from iforest_lab.tables.source import OPTIONS
lazy from iforest_lab.findings.report import write_report
lazy from iforest_lab.lessons.explain.tokens import link_to_case
lazy from iforest_lab.serving.lasting_links import lasting_token

_MOST_TOLD = 10  # episodes, far-out rows, and lines that are not rows
_OF_THE_TABLE_ALONE = "sheet", "header_line", "skip_lines", "keep_lines"


def link_to(arguments: Namespace) -> dict[str, str]:
    """For `serve FILE`: the fields of the link that opens the file."""
    case, fields = _open(arguments)
    return fields | link_to_case(case, lasting_token(arguments.file))


def write_results(arguments: Namespace) -> None:
    """`score` and `report`."""
    inputs = list(filter(None, (arguments.file, arguments.reference)))
    with results_to(arguments.output, inputs) as write:
        case, fields = _open(arguments)
        is_csv = arguments.command == "score"  # It needs neither the file's bytes nor the votes.
        case = replace(case, table=case.table.without_file()) if is_csv else case
        steps = analyse(case, read_options(case, fields), with_votes=not is_csv)
        _summarise(findings := with_progress(steps, "scoring"))
        if is_csv:
            for_excel = arguments.output is not None
            with_progress(write_csv(findings, write, for_excel, local_decimal_mark()), "writing")
        else:
            write(with_progress(write_report(findings), "writing"))


def _open(arguments: Namespace) -> tuple[Case, dict[str, str]]:
    """The file, and as a link's fields any settings saved in it, overruled by the options."""
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    reading = {name: given[name] for name in OPTIONS if name in given}
    if reading.get("encoding", "auto") not in OPTIONS["encoding"]:
        raise RefusalError("command.encoding", names=", ".join(OPTIONS["encoding"]))
    contents = file_at(arguments.file)
    own = {name: given[name] for name in _OF_THE_TABLE_ALONE if name in given}
    reading |= {"missing": given["missing"]} if "missing" in given else {}
    contents = contents._replace(source=contents.source.read_as(reading | own)[0])
    if arguments.reference:
        contents = contents.with_reference(file_at(arguments.reference).source.read_as(reading)[0])
    case, saved = with_progress(contents.read(), "reading")
    saved, unusable = usable(case, saved)
    if unusable := [*contents.unusable, *unusable]:
        tell(label("file.bad_settings", names=", ".join(unusable)))
    fields = with_choices(case, saved, given)
    _describe(case, read_options(case, fields))
    return case, fields


def _describe(case: Case, options: Options) -> None:
    table, scored = case.table, list(options.scoring.scales)
    names = ", ".join(table.columns[j].name for j in scored[:30])
    tell(label("command.read", rows=f"{len(table):,}", count=len(scored), names=names))
    if len(table.sheets) > 1:
        tell(label("command.sheet", sheet=table.sheet, sheets=", ".join(table.sheets)))
    for j, column in enumerate(table.columns):
        if j not in scored and j not in case.usual_scored:
            why = plain(why_left_out(case, options, j))
            tell(label("command.left_out", name=column.name, why=why))
    for line in table.set_aside[-_MOST_TOLD:]:
        tell(label("command.set_aside", line=line[:80]))
    if more := len(table.set_aside[:-_MOST_TOLD]):
        tell(label("command.more_aside", n=more))


def _summarise(findings: Findings) -> None:
    summary, ranking = Summary(findings), findings.ranking
    for sentences in summary.everything:
        tell(plain(sentences))
    for episode in findings.ranked_episodes[:_MOST_TOLD]:
        span, rows = plain(findings.span(episode)), trimmed(len(episode.rows))
        tell(label("command.episode", span=span, rows=rows, name=episode.column or "–"))
    for row in [] if findings.episodes else ranking.far_rows[:_MOST_TOLD]:
        tell(f"{findings.names[row]}: {plain(findings.note(row))}")
    if noted := ranking.noted.sum():
        tell(label("command.noted", count=noted))
    for feature in summary.long_tailed[:3]:
        tell(
            label("command.long_tail", name=feature.name, option=shlex.quote(f"{feature.name}=log"))
        )

"""The command that writes a report again."""

import shlex

from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.names import usual_names
from iforest_lab.findings.options import CARDS, SCORED_ROLES
from iforest_lab.messages import preferences
from iforest_lab.tables.source import OPTIONS


def command(findings: Findings, cards: int) -> str | None:
    """None if the table, the reference or a model came from Python."""
    case, options = findings.ranking.case, findings.options
    table, scoring, threshold = case.table, options.scoring, options.threshold
    if case.model or any(one and one.source.is_frame for one in (table, case.reference)):
        return None
    names = [column.name for column in table.columns]
    words: list[tuple[str, object]] = [("seed", scoring.seed), ("trees", scoring.trees)]
    if threshold.by != "auto":
        words.append((threshold.by, f"{threshold.amount:.10g}"))
    if threshold.flags_far == (threshold.by == "score"):
        words.append(("far", "flag" if threshold.flags_far else "list"))
    if case.reference:
        words.append(("reference", case.reference.source.name))
    if (lang := preferences.current().lang) != "en":
        words.append(("lang", lang))
    if cards != CARDS.default:
        words.append(("cards", cards))
    if table.sheet:
        words.append(("sheet", table.sheet))
    words += [(name, how) for name in OPTIONS if (how := getattr(table.source, name)) != "auto"]
    words += [("header-line", table.source.header_line)] * bool(table.source.header_line)
    words += [("skip-line", line) for line in table.source.skip_lines]
    words += [("keep-line", line) for line in table.source.keep_lines]
    words += [("missing", cell) for cell in table.source.missing]

    uses = {"within": scoring.within, "time": options.time, "label": options.label}
    words += [(use, names[j]) for use, j in uses.items() if j is not None]
    words += [("role", f"{names[j]}={role}") for j, role in options.roles.items()]
    by_role = {j for j, role in options.roles.items() if role in SCORED_ROLES}
    implied = ({*case.usual_scored} - {*options.roles}) | by_role
    for j in sorted((implied ^ {*scoring.scales}) - {*uses.values()}):
        words.append(("include" if j in scoring.scales else "exclude", names[j]))
    if options.names != usual_names(table):
        words += [("names", names[j]) for j in options.names] or [("names", "")]
    given = (f"--{name.replace('_', '-')}={value}" for name, value in words)
    file = "./" * table.source.name.startswith("-") + table.source.name  # or it would be an option
    return shlex.join(["iforest-lab", "report", file, "-o", "report.html", *given])

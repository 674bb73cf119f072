"""The report for a stakeholder: one HTML file that needs nothing else."""

import shlex
from importlib.metadata import version
from importlib.resources import files

from iforest.utils.progress import Steps
from iforest_assets import palette
from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.waterfall import waterfall
from iforest_lab.messages import preferences
from iforest_lab.messages.templates import environment
from iforest_lab.tables.source import OPTIONS

MAX_CARDS, MAX_NOTES = 200, 50
_templates = environment(palette=palette)


def write_report(findings: Findings) -> Steps[bytes]:
    """A card for each flagged row, from the highest score down. It is for paper, so never dark."""
    ranking, cards = findings.ranking, []
    rows = ranking.order[: min(findings.count, MAX_CARDS)]
    explanations = list(findings.explanations(rows))
    card = _templates.get_template("findings/report/card.html")
    for explanation in explanations:
        steps = waterfall(explanation, explanation.leading(4))
        cards.append(card.render(findings=findings, explanation=explanation, waterfall=steps))
        yield len(cards) / len(rows)
    noted = ranking.noted.copy()
    noted[rows] = False  # Their cards have their notes.
    far = ranking.far_rows[noted[ranking.far_rows]]
    listed = list(dict.fromkeys([*far[:MAX_NOTES], *noted.nonzero()[0][:MAX_NOTES]]))[:MAX_NOTES]
    scored = {feature.index for feature in ranking.features}
    page = _templates.get_template("findings/report/report.html").render(
        findings=findings,
        explanations=explanations,
        cards=cards,
        noted=listed,
        more_noted=noted.sum() - len(listed),
        left_out=[column for j, column in enumerate(ranking.table.columns) if j not in scored],
        command=None if ranking.case.model else command(findings),
        version=version("iforest-lab"),
        stylesheet=files(__name__).joinpath("style.css").read_text(encoding="utf-8"),
    )
    return page.encode()


def command(findings: Findings) -> str:
    """The command that writes this report again."""
    ranking, table = findings.ranking, findings.ranking.table
    options = {"seed": ranking.forest.seed, "trees": ranking.forest.n_estimators}
    words = [f"--{name}={value}" for name, value in options.items()]
    words.append(f"--{findings.threshold.by}={findings.threshold.amount:.10g}")
    if (lang := preferences.current().lang) != "en":
        words.append(f"--lang={lang}")
    if table.sheet:
        words.append(f"--sheet={table.sheet}")
    words += [f"--{o}={how}" for o in OPTIONS if (how := getattr(table.source, o)) != "auto"]
    scored = {feature.index for feature in ranking.features}
    for j in sorted(scored.symmetric_difference(table.usual_scored)):
        words.append(f"--{'include' if j in scored else 'exclude'}={table.columns[j].name}")
    if findings.names != table.usual_names:
        words.append(
            f"--names={'' if findings.names is None else table.columns[findings.names].name}"
        )
    return shlex.join(["iforest-lab", "report", table.source.name, "-o", "report.html", *words])

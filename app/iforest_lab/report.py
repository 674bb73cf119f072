"""The report for a stakeholder: one HTML file that needs nothing else."""

import base64
import shlex
from importlib.metadata import version

import iforest_assets
from iforest.steps import Steps
from iforest_lab import preferences, templates
from iforest_lab.findings.verdict import Verdict
from iforest_lab.tables.source import OPTIONS

MAX_CARDS, MAX_NOTES = 200, 50
_ARABIC_FONT = iforest_assets.ROOT / "static/fonts/vazirmatn-arabic.woff2"


def write_report(verdict: Verdict) -> Steps[bytes]:
    """A card for each flagged row, from the highest score down. It is for paper, so never dark."""
    found, cards = verdict.found, []

    def render(name: str, **values: object) -> str:
        with preferences.using(preferences.current()._replace(theme="light")):
            return templates.render(name, **values)

    rows = found.order[: min(verdict.count, MAX_CARDS)]
    accounts = list(verdict.accounts(rows))
    for account in accounts:
        cards.append(render("report/card.html", verdict=verdict, account=account))
        yield len(cards) / len(rows)
    noted = found.noted.copy()
    noted[rows] = False  # Their cards have their notes.
    far = found.far_rows[noted[found.far_rows]]
    return render(
        "report/report.html",
        verdict=verdict,
        accounts=accounts,
        cards=cards,
        noted=list(dict.fromkeys([*far[:MAX_NOTES], *noted.nonzero()[0][:MAX_NOTES]]))[:MAX_NOTES],
        n_noted=noted.sum(),
        command=None if found.table.source.model else command(verdict),
        version=version("iforest-lab"),
        arabic_font=lambda: base64.b64encode(_ARABIC_FONT.read_bytes()).decode(),
    ).encode()


def command(verdict: Verdict) -> str:
    """The command that writes this report again."""
    found, table = verdict.found, verdict.found.table
    options = {"seed": found.forest.seed, "trees": found.forest.n_estimators}
    words = [f"--{name}={value}" for name, value in options.items()]
    words.append(f"--{verdict.by}={verdict.amount:.10g}")
    if (lang := preferences.current().lang) != "en":
        words.append(f"--lang={lang}")
    if table.sheet:
        words.append(f"--sheet={table.sheet}")
    words += [f"--{o}={how}" for o in OPTIONS if (how := getattr(table.source, o)) != "auto"]
    scored = {feature.index for feature in found.features}
    for j in sorted(scored.symmetric_difference(table.usual_scored)):
        words.append(f"--{'include' if j in scored else 'exclude'}={table.columns[j].name}")
    if verdict.names != table.usual_names:
        words.append(
            f"--names={'' if verdict.names is None else table.columns[verdict.names].name}"
        )
    return shlex.join(["iforest-lab", "report", table.source.name, "-o", "report.html", *words])

"""The report for a stakeholder: one HTML file that needs nothing else."""

from importlib.metadata import version
from importlib.resources import files

import numpy as np

from iforest.utils.arrays import Ints
from iforest.utils.progress import Steps, finish, part
from iforest_assets import palette
from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.report.chart import chart_of
from iforest_lab.findings.report.command import command
from iforest_lab.findings.report.reason_groups import group_by_reason
from iforest_lab.findings.summary import Summary
from iforest_lab.findings.waterfall import waterfall
from iforest_lab.messages import say
from iforest_lab.messages.templates import environment

MOST_LISTED, MOST_NOTES, MOST_EPISODES = 40, 12, 5
_templates = environment(
    palette=palette, stylesheet=lambda name: files(__name__).joinpath(name).read_text("utf-8")
)


def write_report(findings: Findings, cards: int | None = None) -> Steps[bytes]:
    """A first page that stands alone, then the rows. It is for paper, so it is never dark."""
    ranking, n_cards = findings.ranking, findings.options.cards if cards is None else cards
    overview = yield from part(_overview(findings), 0, 0.9)
    flagged = _leading_rows(findings, n_cards + MOST_LISTED)
    explanations = list(findings.explanations(flagged))
    yield 0.95
    # Flagged rows have their notes beside them, or else in the scored CSV.
    noted = findings.order.rows[(ranking.noted & ~findings.flagged)[findings.order.rows]]
    noted = noted[np.argsort(ranking.excess[noted] == 0, kind="stable")]
    page = _templates.get_template("findings/report/report.html").render(
        **overview,
        cards=[(e, waterfall(e, e.leading(3))) for e in explanations[:n_cards]],
        listed=explanations[n_cards:],
        more_listed=len(findings.episodes or findings.flagged.nonzero()[0]) - len(explanations),
        episode_of={episode.peak: episode for episode in findings.ranked_episodes[: len(flagged)]},
        noted=noted[:MOST_NOTES],
        more_noted=len(noted[MOST_NOTES:]),
        left_out=list(findings.left_out()),
        command=command(findings, n_cards),
        version=version("iforest-lab"),
    )
    return page.encode()


def write_overview(findings: Findings) -> str:
    """The first page and the first few rows, as a piece of a notebook's page."""
    listed = list(findings.explanations(findings.order.rows[: min(findings.count, 10)]))
    template = _templates.get_template("findings/report/notebook.html")
    return template.render(**finish(_overview(findings)), listed=listed, episode_of={})


def _overview(findings: Findings) -> Steps[dict[str, object]]:
    features = findings.ranking.features
    names = ", ".join(feature.shown_name for feature in features[:12]) + ", …" * (
        len(features) > 12
    )
    return {
        "findings": findings,
        "summary": Summary(findings),
        "checked": say("report.checked", count=len(features), names=names),
        "groups": (yield from group_by_reason(findings)),
        "episodes": sorted(findings.ranked_episodes[:MOST_EPISODES], key=findings.episodes.index),
        "chart": chart_of(findings),
    }


def _leading_rows(findings: Findings, count: int) -> Ints:
    """An episode is one finding, so one of its rows stands for it."""
    if findings.episodes:
        return np.array([episode.peak for episode in findings.ranked_episodes[:count]])
    return findings.order.rows[: min(findings.count, count)]

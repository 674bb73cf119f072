"""The picture on a report's first page, as places in an SVG image that `overview.html` draws."""

from typing import NamedTuple

import numpy as np

from iforest.utils.arrays import Floats, Ints
from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.episodes import Timeline
from iforest_lab.messages import number

LEFT, RIGHT, TOP, BOTTOM = 44, 700, 8, 128
_BINS = 60


class Chart(NamedTuple):
    """Its marks are SVG paths."""

    kind: str  # "time" or "scores"
    others: str
    flagged: str
    line: str
    x_ticks: dict[float, str]
    y_ticks: dict[float, str]
    episodes: str = ""
    axis: str = f"M{LEFT} {BOTTOM}H{RIGHT}"


def chart_of(findings: Findings) -> Chart:
    low, high = findings.score_range
    stops = [stop / 10 for stop in range(11) if low <= stop / 10 <= high]
    if findings.timeline:
        return _over_time(findings, findings.timeline, (low, high), stops)
    return _histogram(findings, (low, high), stops)


def _over_time(
    findings: Findings, timeline: Timeline, ends: tuple[float, float], stops: list[float]
) -> Chart:
    def y_of(scores: Floats) -> Floats:
        return np.interp(scores, ends, (BOTTOM, TOP)).round(1)

    def x_of(along: Floats) -> Floats:
        return np.interp(along, (0, 1), (LEFT + 4, RIGHT - 4)).round(1)

    rows = findings.outline
    places = np.c_[x_of(timeline.along(rows)), y_of(findings.ranking.scores[rows])]
    flagged = findings.flagged[rows]
    spans = (x_of(timeline.along(e.rows[[0, -1]])) for e in findings.ranked_episodes[:100])
    ticks = timeline.ticks(4)
    return Chart(
        "time",
        others="".join(f"M{x} {y}h0" for x, y in places[~flagged]),
        flagged="".join(f"M{x} {y}m0-3 3 5h-6z" for x, y in places[flagged]),
        line=f"M{LEFT} {y_of(np.array(findings.line))}H{RIGHT}",
        x_ticks=dict(zip(x_of(np.array(list(ticks))).tolist(), ticks.values(), strict=True)),
        y_ticks={float(y_of(np.array(stop))): number(stop, 1) for stop in stops},
        episodes="".join(f"M{a - 2:.1f} {TOP}H{b + 2:.1f}V{BOTTOM}H{a - 2:.1f}z" for a, b in spans),
    )


def _histogram(findings: Findings, ends: tuple[float, float], stops: list[float]) -> Chart:
    """Heights are square roots of the counts, or the few flagged rows would not show."""
    scores, width = findings.ranking.scores, (ends[1] - ends[0]) / _BINS
    edges = findings.line + width * np.arange(
        -_BINS, _BINS + 1
    )  # so that no bar straddles the line
    all_rows, flagged = (np.histogram(s, edges)[0] for s in (scores, scores[findings.flagged]))

    def x_of(score: float) -> float:
        return round(float(np.interp(score, ends, (LEFT, RIGHT))), 1)

    def bars(counts: Ints) -> str:
        heights = np.maximum((BOTTOM - TOP) * np.sqrt(counts / all_rows.max()), 4)
        return "".join(
            f"M{x_of(edges[i])} {BOTTOM}v-{heights[i]:.1f}H{x_of(edges[i + 1]) - 1:.1f}V{BOTTOM}z"
            for i in np.flatnonzero(counts)
        )

    line = f"M{x_of(findings.line)} {TOP}V{BOTTOM}"
    ticks = {x_of(stop): number(stop, 1) for stop in stops}
    return Chart("scores", bars(all_rows), bars(flagged), line, ticks, {})

"""An explanation as the rows of a waterfall chart, which `pictures.html` draws."""

from typing import NamedTuple

from iforest_lab.findings.explanation import Explanation
from iforest_lab.messages import number, say


class WaterfallRow(NamedTuple):
    """Its bar is measured in percent of the longest."""

    kind: str  # "typical" and "this" are the two totals; the steps are "fewer" or "more"
    place: int | None  # among the scored columns; None for a total, or for all other columns
    title: str
    left: float
    width: float
    figure: str


def waterfall(explanation: Explanation, shown: list[int]) -> list[WaterfallRow]:
    """From a typical row's depth to this one's, through these columns and then the rest."""
    bars, typical = explanation.waterfall(shown), explanation.typical_depth
    longest = max(typical, *(bar.stop for bar in bars))

    def span(start: float, stop: float) -> tuple[float, float]:
        left, width = min(start, stop), abs(stop - start)
        return round(100 * left / longest, 2), round(100 * width / longest, 2)

    def total(kind: str, depth: float) -> WaterfallRow:
        return WaterfallRow(kind, None, say(f"why.{kind}"), *span(0, depth), number(depth))

    rest = say("why.rest", count=len(explanation.x) - len(shown))
    steps = [
        WaterfallRow(
            "fewer" if stop < start else "more",
            place,
            rest if place is None else explanation.ranking.features[place].shown_name,
            *span(start, stop),
            "+" * bool(stop - start >= 0.005) + number(stop - start),
        )
        for place, start, stop in bars
    ]
    return [total("typical", typical), *steps, total("this", explanation.depth)]

"""The flagged rows, counted by their main reason."""

from collections import Counter
from typing import NamedTuple

from markupsafe import Markup

from iforest.utils.progress import Steps
from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.explanation import Explanation
from iforest_lab.findings.sentences import direction
from iforest_lab.messages import say

_MOST_GROUPS = 5


class ReasonGroup(NamedTuple):
    title: Markup
    size: int
    example: Explanation | None  # its highest-ranked row


def group_by_reason(findings: Findings) -> Steps[list[ReasonGroup]]:
    """The largest first. Those that do not fit on the page share the last place."""
    rows = findings.order.rows[: findings.count]
    sizes: Counter[tuple[str | None, str]] = Counter()
    examples: dict[tuple[str | None, str], Explanation] = {}
    for done, explanation in enumerate(findings.explanations(rows)):
        yield done / len(rows)
        features, reasons = explanation.ranking.features, explanation.reasons
        key = features[reasons[0]].shown_name if reasons else None, direction(explanation)
        sizes[key] += 1
        examples.setdefault(key, explanation)
    largest = sizes.most_common(_MOST_GROUPS + (len(sizes) == _MOST_GROUPS + 1))
    groups = [
        ReasonGroup(say(f"report.group.{way}", name=name), size, examples[name, way])
        for (name, way), size in largest
    ]
    rest = len(rows) - sum(group.size for group in groups)
    return groups + [ReasonGroup(say("report.group.other"), rest, None)] * bool(rest)

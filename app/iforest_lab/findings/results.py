"""Each row's results as columns, for the scored CSV and for a data frame."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from iforest_lab.findings.analysis import Findings
from iforest_lab.messages import plain

_MOST_TOLD = 20  # Putting a row into words takes a hundred times as long as writing it.


def result_blocks(findings: Findings, step: int) -> Iterator[tuple[slice, dict[str, list[Any]]]]:
    """Block after block of at most `step` rows. Only a flagged row has a reason."""
    ranking, start = findings.ranking, 0
    episode_of = np.zeros(len(ranking.table), dtype=np.intp)
    for number, episode in enumerate(findings.episodes, 1):
        episode_of[episode.rows] = number
    explanations = findings.explanations(np.flatnonzero(findings.flagged))
    told = np.flatnonzero(findings.flagged | ranking.noted)
    while start < len(ranking.table):
        too_many = told[told.searchsorted(start) + _MOST_TOLD :][:1].tolist()
        stop = min(start + step, len(ranking.table), *too_many)
        rows = slice(start, stop)
        reasons, columns, notes = ([""] * (stop - start) for _ in range(3))
        for explanation in islice(explanations, int(findings.flagged[rows].sum())):
            reasons[explanation.row - start] = plain(findings.reason(explanation))
            columns[explanation.row - start] = explanation.column or ""
        for row in ranking.noted[rows].nonzero()[0].tolist():
            notes[row] = plain(findings.note(start + row))
        results = {
            "anomaly_score": ranking.scores[rows].tolist(),
            "rank": findings.order.ranks[rows].tolist(),
            "flagged": findings.flagged[rows].tolist(),
            "main_column": columns,
            "reason": reasons,
            "note": notes,
        }
        yield rows, results | ({"episode": episode_of[rows].tolist()} if findings.timeline else {})
        start = stop

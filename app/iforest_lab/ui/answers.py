"""An answer to the page holds only what differs from the one before. See static/page/page.js."""

import json
from collections.abc import Mapping
from typing import Any

type Answer = dict[str, Any]

BETWEEN_PIECES = "</div>"  # Comparing single lines would take a sixth of a click's time.


def to_json(answer: Answer) -> str:
    return json.dumps(answer, allow_nan=False, separators=(",", ":"))


def changed(now: Mapping[str, Any], before: Mapping[str, Any]) -> Answer:
    """The fields that differ. Of the HTML, only the new pieces are spelt out."""
    fields = {name: new for name, new in now.items() if name not in before or before[name] != new}
    if "html" in fields:
        fields["html"] = piece_changes(now["html"], before.get("html", ""))
    return fields


def piece_changes(html: str, before: str) -> list[str | list[int]]:
    """Each piece as itself, or within a run of the earlier pieces, given by its start and stop."""
    if not before:
        return [html]
    old = before.split(BETWEEN_PIECES)
    places = {piece: place for place, piece in enumerate(old)}
    changes: list[str | list[int]] = []
    run: list[int] = []
    for piece in html.split(BETWEEN_PIECES):
        if run and run[1] < len(old) and old[run[1]] == piece:
            run[1] += 1
        else:
            run = [places[piece], places[piece] + 1] if piece in places else []
            changes.append(run or piece)
    return changes

"""An answer to the page holds only what differs from the one before. See static/page/content.js."""

import json
from collections.abc import Mapping
from typing import Any

type Answer = dict[str, Any]


def to_json(answer: Answer) -> str:
    return json.dumps(answer, allow_nan=False, separators=(",", ":"))


def changed(now: Mapping[str, Any], before: Mapping[str, Any]) -> Answer:
    """The fields that differ. Of the HTML, only the new lines are spelt out."""
    fields = {name: new for name, new in now.items() if name not in before or before[name] != new}
    if "html" in fields:
        fields["html"] = line_changes(now["html"], before.get("html", ""))
    return fields


def line_changes(text: str, before: str) -> list[str | list[int]]:
    """Each line as itself, or within a run of the earlier lines, given by its start and stop."""
    if not before:
        return [text]
    old = before.split("\n")
    places = dict(zip(old, range(len(old)), strict=True))
    pieces: list[str | list[int]] = []
    run: list[int] = []
    for line in text.split("\n"):
        if run and run[1] < len(old) and old[run[1]] == line:
            run[1] += 1
        else:
            run = [places[line], places[line] + 1] if line in places else []
            pieces.append(run or line)
    return pieces

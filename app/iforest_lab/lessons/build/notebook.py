"""The notebook to take away: `iforest.reference` with blanks, and checks for them."""

import json
import re

from iforest_lab.lessons.build import program
from iforest_lab.lessons.build.questions import LINES
from iforest_lab.lessons.build.readings import FLAG_FROM, PLANTED, PSI, ROWS, readings
from iforest_lab.messages import plain, say
from iforest_lab.messages.templates import environment

NAME = "isolation-forest.ipynb"
_templates = environment()


def write(seed: int) -> str:
    """As JSON, in the reader's language. In its template, a line `# %% kind` starts a cell."""
    X, is_planted = readings(seed)
    blanks = {line: f'blank("{line}")' for line in LINES}
    names = "Leaf", "Cut", *program.FUNCTIONS
    sizes = {"psi": PSI, "rows": ROWS, "planted": PLANTED, "line": FLAG_FROM}
    source = _templates.get_template("lessons/build/notebook.txt").render(
        sizes,
        code={name: program.filled(program.definition(name), blanks) for name in names},
        table=X.round(3).tolist(),
        planted_rows=is_planted.nonzero()[0].tolist(),
        words=lambda key: say(f"build.cell.{key}", **sizes),
        fault=lambda key: json.dumps(plain(say(f"build.fault.{key}")), ensure_ascii=False),
    )
    _, *parts = re.split(r"^# %% (\w+)\n", source, flags=re.MULTILINE)
    cells = [_cell(i, *parts[2 * i : 2 * i + 2]) for i in range(len(parts) // 2)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    return json.dumps(whole, ensure_ascii=False, indent=1)


def _cell(place: int, kind: str, source: str) -> dict[str, object]:
    cell: dict[str, object] = {"id": f"cell-{place}", "cell_type": kind, "metadata": {}}
    if kind == "code":
        return cell | {"source": source.strip(), "execution_count": None, "outputs": []}
    return cell | {"source": f'<div dir="{say("language.direction")}">\n{source.strip()}\n</div>'}

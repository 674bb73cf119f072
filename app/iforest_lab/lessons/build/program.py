"""The text of `iforest.reference`, with blanks in it or with another line, and a way to run that.

The algorithm is written there alone. Only the options in `questions` are ever put into it.
"""

import ast
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import CodeType, ModuleType

from iforest import c
from iforest.utils.arrays import Floats
from iforest_lab.lessons.build.questions import LINES

SOURCE = (files("iforest") / "reference.py").read_text("utf-8")
FUNCTIONS = "grow_forest", "grow_tree", "path_length", "anomaly_scores"


def filled(text: str, lines: Mapping[str, str]) -> str:
    """The text with this code in place of the right code of these lines."""
    for line, code in lines.items():
        text = text.replace(LINES[line].right, code)
    return text


@cache
def definition(name: str) -> str:
    """A function or class, without the docstring and comments that would give its lines away."""
    node = next(
        node
        for node in ast.parse(SOURCE, optimize=0).body  # The static site would drop docstrings.
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name
    )
    rows = dict(list(enumerate(SOURCE.splitlines(), 1))[node.lineno - 1 : node.end_lineno])
    if ast.get_docstring(node):
        for number in range(node.body[0].lineno, node.body[1].lineno):
            del rows[number]
    return "\n".join(re.sub(r"  # .*", "", row) for row in rows.values())


def with_line(line: str, option: str, table: Floats) -> ModuleType:
    """`iforest.reference` with one option in place of one line. An option may refer to `table`."""
    program = ModuleType("reference")
    exec(_compiled(line, option), vars(program))
    vars(program).update(table=table, c=cache(c))  # c would take most of the time.
    return program


@cache
def _compiled(line: str, option: str) -> CodeType:
    return compile(filled(SOURCE, {line: LINES[line].options[option]}), "reference.py", "exec")

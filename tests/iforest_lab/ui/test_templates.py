"""Templates lay out; Python decides."""

from pathlib import Path

import jinja2
import pytest
from jinja2 import nodes

ROOT = Path(__file__).parents[3]
TEMPLATES = [
    *ROOT.glob("assets/iforest_assets/templates/**/*.html"),
    *ROOT.glob("app/iforest_lab/**/*.html"),
    *ROOT.glob("app/iforest_lab/lessons/*/snippet.txt"),
]
ARITHMETIC = nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow
REDUCTIONS = {"min", "max", "sum", "mean", "abs", "sort", "dictsort"}


def computations(source):
    tree = jinja2.Environment().parse(source)
    found = [*tree.find_all(ARITHMETIC)]
    found += [use for use in tree.find_all(nodes.Filter) if use.name in REDUCTIONS]
    for call in tree.find_all(nodes.Call):
        if isinstance(method := call.node, nodes.Getattr):
            on_the_lesson = isinstance(method.node, nodes.Name) and method.node.name == "lesson"
            found += [call] * (on_the_lesson or method.attr in REDUCTIONS)
    return [source.splitlines()[node.lineno - 1].strip() for node in found]


@pytest.mark.parametrize(
    "source", ["{{ 2 ** h }}", "{{ h | max }}", "{{ h.mean() }}", "{{ lesson.run(4) }}"]
)
def test_computation_is_recognised(source):
    assert computations(source) == [source]


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_template_computes_nothing_and_has_no_long_line(path):
    source = path.read_text(encoding="utf-8")
    assert computations(source) == []
    assert [line for line in source.splitlines() if len(line) > 140] == []

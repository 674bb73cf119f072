"""What the manual says can be run, followed and checked."""

import re
from pathlib import Path

import numpy as np
import pytest

import iforest
from iforest import IsolationForest
from tests.iforest_lab.visits import visit

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
TEACHING = PAGES[ROOT / "docs" / "teaching.md"]


def in_full(values):
    return IsolationForest(40_000, max_depth=None, random_state=0).fit(values)


def test_the_python_examples_run():
    ran = 0
    for path, text in PAGES.items():
        names = {}
        for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
            exec(compile(example, path.name, "exec"), names)
            ran += 1
    assert ran >= 4


def test_links_between_pages_lead_somewhere():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (path.parent / target).exists(), (path.name, target)


@pytest.mark.parametrize("link", sorted(set(re.findall(r"5006/(\?[^)]+)", TEACHING))))
def test_the_plans_links_open_without_a_notice(link):
    assert visit(link).notices == []


def test_the_worked_example():
    value, depth, score = np.array(
        re.findall(r"\| (\d+) \|.*\| ([\d.]+) \| ([\d.]+) \|", TEACHING), float
    ).T
    assert in_full(value).path_length(value) == pytest.approx(depth, abs=0.005)
    assert iforest.score_from_path_length(depth, 3) == pytest.approx(score, abs=0.0005)

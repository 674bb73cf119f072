"""What the manual says can be run, followed and checked."""

import re
from pathlib import Path

import numpy as np
import pytest

import iforest
from iforest import IsolationForest, c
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


def test_the_answer_key():
    sheet = (ROOT / "docs" / "exercises.html").read_text(encoding="utf-8")
    forest, same = in_full([0, 2, 8]), np.ones(100)
    sampled = IsolationForest(4000, random_state=0).fit(np.arange(4096)).samples < 40
    expected = [
        *(c(2), c(4)),
        np.mean(forest.path_length_by_tree([8]) == 1),
        *(forest.path_length([8])[0], forest.anomaly_score([8])[0]),
        in_full([0, 2000, 8000]).anomaly_score([8000])[0],
        *(IsolationForest(1, 16).fit(np.arange(99)).height_limit, 4 + c(4)),
        *(iforest.score_from_path_length(4, 256), iforest.path_length_from_score(0.25, 256)),
        sampled.sum(axis=1).mean().round(1),
        IsolationForest().fit(same).anomaly_score(same)[0],
    ]
    assert [float(n) for n in re.findall("<b>(.*?)</b>", sheet)] == pytest.approx(
        expected, abs=0.007
    )

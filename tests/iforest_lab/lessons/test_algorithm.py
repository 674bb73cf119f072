import re

import pytest

from iforest import c
from iforest_lab.lessons.algorithm.state import Algorithm
from tests.iforest_lab.visits import html, status, visit, words

SEEDS = range(20)


@pytest.mark.parametrize("link", ["", "data=faithful&psi=32", "psi=2", "edited=1_1~1_1~2_2"])
def test_every_step_of_the_algorithm_is_told_and_the_last_gives_the_score(link):
    lab = visit(f"lesson=algorithm&{link}")
    lesson = lab.lesson
    for _ in lesson.moments:
        assert status(lab).endswith(".")
        lab.handle("advance", 1)
    assert 2 ** (-lesson.depths.mean() / c(lesson.forest.psi)) == pytest.approx(lesson.score)
    splits = sum(moment.line == "split" for moment in lesson.moments)
    assert splits == lesson.forest.nodes.is_cut.sum()


def test_the_algorithm_s_set_ups_reach_the_case_that_they_name():
    for seed in SEEDS:
        lesson = Algorithm(seed=seed)
        lesson.try_crowded()
        assert lesson.case == "leaf_crowded"
        lesson.try_unseen()
        assert lesson.case == "root_unseen"


def test_a_sample_is_never_larger_than_the_table():
    lab = visit("lesson=algorithm&data=faithful&psi=32")
    lab.handle("set", "data", "blob")
    assert lab.lesson.psi == 30
    lab.handle("set", "psi", "31")
    assert (lab.lesson.psi, [notice.key for notice in lab.notices]) == (30, ["algorithm.all_rows"])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_numbers_shown_give_the_mean_and_the_score_shown(seed):
    lab = visit(f"lesson=algorithm&seed={seed}&psi={3 + seed}")
    lab.handle("begin", "average")
    terms, mean = re.search(r"\(([\d.+ ]+)\) / 3 E\[h\] = (\S+)", words(html(lab))).groups()
    assert f"{sum(map(float, terms.split('+'))) / 3:.2f}" == mean
    lab.handle("advance", 1)
    shown = re.search(
        r"= (\S+) cuts and point \d+ took (\S+), so its score is (\S+)\. ", status(lab)
    )
    assert f"{2 ** -(float(shown[2]) / float(shown[1])):.2f}" == shown[3]

import pytest

from iforest import c
from iforest_lab.lessons.algorithm.state import Algorithm
from tests.iforest_lab.visits import status, visit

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

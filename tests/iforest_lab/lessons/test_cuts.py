import numpy as np
import pytest

from iforest import c
from iforest_lab.compute.points import DATA
from iforest_lab.lessons.cuts.state import Cuts
from tests.iforest_lab.visits import status, visit

SEEDS = range(20)


def test_an_outlier_takes_3_to_4_cuts_and_a_point_from_the_middle_8_to_9():
    odd, middle = np.mean([Cuts(seed=seed).typical_cuts for seed in SEEDS], axis=0)
    assert 3 <= odd <= 4
    assert 8 <= middle <= 9


@pytest.mark.parametrize("data", DATA)
def test_outliers_need_fewer_cuts_and_the_count_varies_from_tree_to_tree(data):
    for seed in SEEDS:
        lesson = Cuts(data=data, seed=seed)
        assert lesson.typical_cuts[0] < lesson.typical_cuts[1] - 1.5
        assert np.ptp(lesson.depths) >= 3


def test_the_tree_that_is_replayed_is_one_of_those_that_score():
    lesson = Cuts(seed=4)
    counts = []
    for _ in range(100):
        while not lesson.done:
            lesson.cut_once()
        counts.append(lesson.cut)
        assert lesson.steps[-1].rows_left == 1
        lesson.new_tree()
    assert lesson.scores[lesson.point - 1] == pytest.approx(2 ** (-np.mean(counts) / c(30)))


def test_company_makes_an_outlier_slower_to_isolate():
    for seed in SEEDS:
        lesson = Cuts(seed=seed)
        alone = lesson.depths.mean()
        lesson.try_company()
        assert lesson.depths.mean() > alone + 1.5


def test_identical_points_are_explained_and_the_last_two_cannot_be_deleted():
    lab = visit("edited=1_1~1_1&tool=delete")
    assert "No cut can part the 2 identical points" in status(lab)
    lab.handle("click_plane", 0, 1, 1)
    assert [notice.key for notice in lab.notices] == ["notice.point_count"]
    assert len(lab.lesson.points) == 2

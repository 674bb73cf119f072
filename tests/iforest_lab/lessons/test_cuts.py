import numpy as np
import pytest

from iforest import c
from iforest_lab.compute.points import DATA
from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.cuts.state import Cuts
from tests.iforest_lab.visits import data_of, html, start, status, visit, words

SEEDS = range(20)


def test_an_outlier_takes_3_to_4_cuts_and_a_point_from_the_middle_8_to_9():
    odd, middle = np.mean([Cuts(seed=seed).mean_cuts for seed in SEEDS], axis=0)
    assert 3 <= odd <= 4
    assert 8 <= middle <= 9


@pytest.mark.parametrize("data", DATA)
def test_outliers_need_fewer_cuts_and_the_count_varies_from_tree_to_tree(data):
    for seed in SEEDS:
        lesson = Cuts(data=data, seed=seed)
        assert lesson.mean_cuts[0] < lesson.mean_cuts[1] - 1.5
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
    assert lesson.score == pytest.approx(2 ** (-np.mean(counts) / c(30)))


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


def test_one_tree_can_be_cut_to_its_end_before_the_forest_says_anything():
    lab = start({"lesson": "cuts"})
    while not lab.lesson.done:
        assert "data-asking" in html(lab)
        lab.handle("cut_once")
    assert "alone after" in status(lab)
    assert "on average" not in status(lab)
    lab.handle("predict", "b")
    assert "on average" in status(lab)


def test_a_learner_who_has_guessed_still_counts_the_first_point_s_cuts():
    lab = start({"lesson": "cuts"})
    lab.handle("predict", "b")
    while not lab.lesson.done:
        assert "data-asking" in html(lab)
        lab.handle("cut_once")
    lab.handle("pick_middle")
    assert "data-asking" not in html(lab)


def test_the_first_point_from_the_middle_takes_about_its_mean():
    gaps = []
    for seed in SEEDS:
        lesson = Cuts(seed=seed)
        lesson.pick_middle()
        gaps.append(abs(len(lesson.steps) - lesson.depths.mean()))
    assert gaps[0] < 1
    assert np.median(gaps) < 1


@pytest.mark.parametrize("data", DATA)
def test_the_count_beside_the_replay_is_the_count_that_it_reaches(data):
    for seed in range(4):
        lab = visit(f"lesson=cuts&data={data}&seed={seed}")
        lesson = lab.lesson
        for _ in lesson.points.middle:
            lab.handle("pick_middle")
            lab.handle("click_node", lesson.path[-1])
            twins = int((lesson.x == lesson.points.X).all(axis=1).sum())
            count = f"{lesson.cut} + {c(twins):.3g}" if twins > 1 else lesson.cut
            assert f"This tree{count} cut" in words(html(lab))
            means = lesson.forest.path_length(lesson.points.X).round(6)
            if (more := (means > means[lesson.row]).sum()) > 1:
                assert f"{more} of the {len(means)} points take more" in status(lab)


def test_the_first_cut_s_label_hides_none_of_the_points_that_are_left():
    lesson, view = visit("lesson=cuts&cut=1").lesson, CURRICULUM.new_view("cuts")
    view.draw(lesson)
    label = data_of(view._cuts._labels.source)
    assert (label["text"], label["anchor"]) == (["y = −1.58"], ["center_left"])
    left = lesson.points.X[lesson.points.X[:, 1] < label["y"][0]]
    x, y = (left - [label["x"][0], label["y"][0]]).T
    assert len(left) == 4
    assert not any((x > 0) & (x < 3.2) & (abs(y) < 0.4))  # the label's size on a phone

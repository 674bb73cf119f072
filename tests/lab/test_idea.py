"""The five lessons on the idea: their actions, and their claims over many seeds."""

import numpy as np
import pytest

from iforest import IsolationForest, c
from iforest_lab.lessons.algorithm.state import Algorithm
from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.lessons.forest.state import Forest
from iforest_lab.lessons.score.searches import mean_search_depths
from iforest_lab.lessons.score.state import Score
from iforest_lab.lessons.subsample.trials import trial
from iforest_lab.points import DATA
from tests.lab.visits import html, status, visit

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


def test_ten_times_the_trees_cut_the_error_to_about_a_third():
    depths = np.array([Forest(seed=s, trees=100).followed["odd"].depths for s in range(60)])
    assert depths[:, :10].mean(axis=1).std() / depths.mean(axis=1).std() == pytest.approx(
        3.2, abs=1
    )


def test_the_gap_stands_out_and_the_hole_less_than_a_corner():
    for seed in range(8):
        lesson = Forest(seed=seed)
        lesson.try_gap()
        assert lesson.followed["new"].score > lesson.followed["ordinary"].score + 0.1
        lesson.try_ring()
        assert lesson.followed["new"].score < lesson.map[0, 0] - 0.05


def test_a_mark_opens_its_own_tree_in_the_cuts_lesson():
    forest = Forest(seed=3, trees=250)
    cuts = forest.replay(2 * 231 + 1)
    assert cuts.depths[cuts.tree - 1] == forest.followed["ordinary"].depths[231]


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


def test_the_landmarks_of_the_score():
    lesson = Score()
    for name, score in ("zero", 1), ("typical", 0.5), ("longest", 2 ** (-29 / 5.98997)):
        lesson.go_to(name)
        assert lesson.score == pytest.approx(score, rel=1e-4)
    lesson.try_halving()
    assert lesson.score == pytest.approx(0.25)
    assert Score(n=1024, depth=6).score > Score(n=30, depth=6).score + 0.2


def test_a_real_point_on_the_curve_has_the_forest_s_score():
    lesson = Score(data="faithful", n=64)
    lesson.try_oddest()
    forest = IsolationForest(100, 64, max_depth=None, random_state=0).fit(lesson.points.X)
    assert lesson.score == pytest.approx(forest.anomaly_score(lesson.points.X).max(), abs=1e-3)


def test_simulated_searches_agree_with_the_exact_formula():
    simulated = np.mean([mean_search_depths(256, seed) for seed in SEEDS], axis=0)
    assert simulated == pytest.approx(c(np.arange(2, 257)), rel=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_a_sub_sample_undoes_masking_and_swamping(seed):
    full, sample = trial("plain", seed, 4096), trial("plain", seed, 256)
    assert full.caught.sum() < 25 < 55 < sample.caught.sum()
    assert full.swamped.sum() > 2 * sample.swamped.sum()
    assert trial("paper", seed, 4096).auc == pytest.approx(0.67, abs=0.08)
    assert trial("paper", seed, 128).auc == pytest.approx(0.91, abs=0.04)


def test_four_rows_are_too_few():
    aucs = np.mean([[trial("plain", s, psi).auc for psi in (4, 64)] for s in range(6)], axis=0)
    assert aucs[0] < aucs[1]


def test_the_count_of_flagged_points_includes_ties():
    lab = visit("lesson=subsample&psi=128")
    assert (lab.lesson.trial.caught.sum(), lab.lesson.trial.swamped.sum()) == (81, 2)
    assert "its 83 highest scores" in html(lab)

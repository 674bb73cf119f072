import re

import numpy as np
import pytest

from iforest import IsolationForest, c
from iforest_lab.lessons.score.searches import mean_search_depths
from iforest_lab.lessons.score.state import Score
from tests.iforest_lab.visits import html, status, visit

SEEDS = range(20)


def test_the_landmarks_of_the_score():
    lesson = Score()
    for name, score in ("zero", 1), ("average", 0.5), ("longest", 2 ** (-29 / 5.98997)):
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


@pytest.mark.parametrize("n", Score.SIZES)
def test_the_numbers_shown_give_the_results_shown(n):
    lab = visit(f"lesson=score&n={n}")
    for depth in [c(n), round(c(n), 2), *np.linspace(0, lab.lesson.reach, 12).round(2)]:
        lab.handle("set", "depth", str(depth))
        formula = re.findall(r"<mn[^>]*>(\d+\.\d+)</mn>", html(lab))
        assert f"{2 ** -(float(formula[0]) / float(formula[1])):.3f}" == formula[2]
        sentence = re.search(r"depth of (\S+) is (\S+) times the yardstick of (\S+)", status(lab))
        assert f"{float(sentence[1]) / float(sentence[3]):.2f}" == sentence[2]


def test_the_mean_depth_outlasts_a_visit_to_two_rows():
    lesson = Score(depth=7.5, n=2)
    assert lesson.depth == 1
    lesson.n = 30
    assert lesson.depth == 7.5


def test_the_yardstick_is_the_average_for_evenly_spaced_points():
    X = np.arange(30.0)[:, None]
    forest = IsolationForest(2000, None, max_depth=None, random_state=0).fit(X)
    assert forest.path_length(X).mean() == pytest.approx(c(30), abs=0.05)

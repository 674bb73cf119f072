"""What the lessons of "In practice" claim, over seeds, and how their states behave."""

import numpy as np
import pytest
from sklearn.ensemble import IsolationForest as Sklearn

from iforest.steps import finish
from iforest_lab import links
from iforest_lab.lab import Lab
from iforest_lab.lessons import PARTS, new_view
from iforest_lab.lessons.benchmark.race import run
from iforest_lab.lessons.distance.costs import cost
from iforest_lab.lessons.distance.state import Distance
from iforest_lab.lessons.noise import trials as noise
from iforest_lab.lessons.pitfalls.beliefs import BELIEFS, conventions
from iforest_lab.lessons.settings import trials as settings
from iforest_lab.lessons.settings.state import Settings
from iforest_lab.maps import pixel_centres
from tests.lab.visits import html, settle, status, visit, words

SEEDS = range(5)
SEEN = "lesson=pitfalls&picks=" + "x" * len(BELIEFS)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_forests_size_and_its_cost_for_a_point_level_off(seed):
    few, many = Distance(seed=seed).small_and_large
    assert 0.95 * few.comparisons < many.comparisons <= 800
    assert many.model_bytes < 1.3 * few.model_bytes
    assert Distance(seed=seed, n=1024).comparisons < 0.8 * few.comparisons


@pytest.mark.parametrize("seed", range(3))
def test_distances_are_less_work_for_few_points_and_more_for_many(seed):
    def count(method, n):
        return finish(cost(method, n, seed)).comparisons

    assert count("forest", 64) > count("neighbours", 64)
    assert count("forest", 2048) < count("neighbours", 2048) / 2
    assert count("forest", 4096) < 2 * count("forest", 2048)


def test_the_counted_comparisons_are_the_cuts_on_every_path():
    lesson = Distance(n=32)
    walked = sum(len(tree.trace(x)) for tree in lesson.forest.trees for x in lesson.X)
    assert finish(cost("forest", 32, 0)).comparisons == 2 * walked  # once to grow, once to score


@pytest.mark.parametrize("seed", SEEDS)
def test_the_forest_loses_on_ionosphere_and_the_rivals_fail_on_clusters(seed):
    def areas(name, rows):
        return [finish(run(name, method, rows, seed)).auc for method in ("iforest", "orca", "lof")]

    forest, orca, lof = areas("ionosphere", 351)
    assert forest < min(orca, lof)
    forest, orca, lof = areas("mulcross", 3000)
    assert (forest > 0.95, orca < 0.5, lof < 0.7) == (True, True, True)


def test_a_large_set_is_run_on_a_labelled_sample_or_by_the_forest_alone():
    assert "sample of 12,000 rows from Mulcross stand-in" in status(
        visit("lesson=benchmark&data=mulcross")
    )
    assert "would take too long" in status(visit("lesson=benchmark&data=mulcross&scope=all"))


def mean_auc(name, train="all", trees=100, psi=256):
    areas = [finish(settings.trial(name, train, trees, psi, seed)).auc for seed in range(10)]
    return np.mean(areas), np.std(areas)


def test_more_trees_steady_the_result_and_then_add_nothing():
    assert mean_auc("ionosphere", trees=100)[1] < mean_auc("ionosphere", trees=5)[1] / 2
    for seed in SEEDS:
        usual, most = Settings(seed=seed).more_trees
        assert abs(most - usual) < 0.02


def test_the_best_sample_size_and_training_rows_depend_on_the_data():
    assert mean_auc("breastw", psi=16)[0] >= mean_auc("breastw", psi=1024)[0]
    assert mean_auc("ionosphere", psi=16)[0] < mean_auc("ionosphere")[0] - 0.03
    assert mean_auc("ionosphere", "normal")[0] > mean_auc("ionosphere")[0] + 0.03


@pytest.mark.parametrize("seed", SEEDS)
def test_a_low_limit_favours_the_cluster_and_a_high_one_the_scattered(seed):
    found = finish(settings.heights("all", seed))
    assert found.caught(1, "cluster") > found.caught(16, "cluster") + 15
    assert found.caught(1, "scattered") < found.caught(16, "scattered")


@pytest.mark.parametrize("height", [1, 11])
def test_the_height_limit_refits_nothing_and_its_map_is_the_score(height):
    lab = visit("lesson=settings&dial=height")
    forest = lab.lesson.limits.result.forest
    lab.handle("set", "height", str(height))
    assert (lab.lesson.job, lab.lesson.limits.result.forest) == (None, forest)
    pixels = np.dstack(np.meshgrid(*pixel_centres(settings.FRAME)))[::7, ::7].reshape(-1, 2)
    assert np.allclose(lab.lesson.map[::7, ::7].ravel(), forest.anomaly_score(pixels, height))


@pytest.mark.parametrize("seed", SEEDS)
def test_kurtosis_undoes_uniform_noise_but_falls_for_heavy_tails(seed):
    def tried(*case):
        return finish(noise.trial("breastw", *case, seed))

    drowned, restored = (tried("uniform", rule, 506) for rule in ("random", "kurtosis"))
    assert drowned.wasted == pytest.approx(506 / 515, abs=0.01)
    assert drowned.auc < 0.85 < 0.97 < restored.auc
    assert restored.kurtosis[9:].mean() == pytest.approx(1.8, abs=0.02)
    assert set(restored.tops.column[restored.tops.tree == 0]) <= {
        -1,
        *restored.allowed.nonzero()[0],
    }
    assert tried("heavy", "kurtosis", 32).auc < tried("heavy", "random", 32).auc - 0.2


# For each belief: is its right answer, and what its explanation adds, true of the figures?
TRUTHS = {
    "probability": lambda at: at(1000)["score"] > at(16)["score"] + 0.08,
    "threshold": lambda at: 15 < at(0.5)["gaussian"] < 25 and at(0.6)["gaussian"] > 0,
    "contamination": lambda at: at(1)["score"] == at(20)["score"] and at(20)["flagged"] == 200,
    "libraries": lambda at: at(4)["score"] > 0.7,
    "scaling": lambda at: at("times")["change"] < 1e-9 and at("exp")["kept"] < 17,
    "far": lambda at: at(2)["score"] < at(6)["score"] == at(10**6)["score"],
    "seeds": lambda at: 4 < at(10)["sd"] / at(1000)["sd"] < 25,
    "ghosts": lambda at: at(180)["score"] < at(45)["score"] - 0.05,
    "correlation": lambda at: 24 < at(6)["rank"] < 200,
    "copies": lambda at: at(100)["score"] < at(1)["score"] - 0.1,
    "time": lambda at: (
        min(at("surge")["auc"], at("spread")["auc"]) > 0.8
        and max(at("flat")["auc"], at("windows")["auc"]) < 0.15
    ),
}


@pytest.mark.parametrize("name", BELIEFS)
def test_each_experiment_bears_out_its_answer(name):
    for seed in range(2 if name == "seeds" else 8):
        assert TRUTHS[name](lambda v, s=seed: finish(BELIEFS[name].experiment(s, v)).figures), seed


def test_the_conversions_are_those_of_scikit_learn():
    X = np.random.RandomState(0).standard_normal((300, 2))
    plain, tenth = (
        Sklearn(n_estimators=20, contamination=c, random_state=0).fit(X) for c in ("auto", 0.1)
    )
    s = -plain.score_samples(X)
    ours = {name: a * s + b for name, (a, b) in conventions(np.quantile(s, 0.9)).items()}
    assert np.allclose(ours["decision_function"], plain.decision_function(X))
    # PyOD's IForest is scikit-learn's at a contamination of 0.1, with the sign turned.
    assert np.allclose(ours["pyod"], -tenth.decision_function(X))


def test_a_typed_number_is_converted_or_refused():
    lab = visit(f"{SEEN}&belief=libraries")
    lab.handle("set", "decision_function", "-0.287")
    assert visit(links.write(lab.lesson)).lesson.converted["paper"] == 0.787
    for text in "0.5", "-0.6", "nan", "":
        lab.handle("set", "decision_function", text)
        assert [notice.key for notice in lab.notices] == ["pitfalls.no_score"]
        assert lab.lesson.converted["score_samples"] == -0.787


def test_nothing_is_given_away_before_an_answer():
    lab = visit("lesson=pitfalls&belief=copies&knob=4")
    assert list(lab.lesson.scenes) == [0]
    assert "No cut can part" not in html(lab)
    lab.handle("commit", "b")
    assert "Not quite. No cut can part" in words(html(settle(lab)))
    assert list(lab.lesson.scenes) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("key", PARTS["practice"])
def test_a_lesson_draws_while_unfinished_or_cancelled_and_a_clicker_moves_it(key):
    lab, view = Lab({"lesson": key}), new_view(key)
    lab.handle("set", "guess", "a")
    for action in ["dismiss"], ["cancel"]:
        lab.handle(*action)
        view.draw(lab.lesson)
        assert "<progress" in html(lab)
    assert "Carry on" in html(lab)
    before = links.write(lab.lesson)
    lab.handle("advance", 1)
    assert links.write(lab.lesson) != before


@pytest.mark.parametrize("link", ["ran=iris", "ran=~", "scope=half"])
def test_a_bad_benchmark_link_gives_a_notice(link):
    assert [n.key for n in Lab({"lesson": "benchmark", **dict([link.split("=")])}).notices] == [
        "notice.bad_link"
    ]

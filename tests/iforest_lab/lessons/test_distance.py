import re

import numpy as np
import pytest

from iforest.baselines.neighbours import Distances
from iforest.utils.progress import finish
from iforest_lab.lessons.distance.costs import cost
from iforest_lab.lessons.distance.state import Distance
from tests.iforest_lab.visits import settle, status, visit

SEEDS = range(5)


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


def test_the_distances_are_those_that_the_search_measures():
    search = Distances(Distance(n=40).X, 5)
    search.closest(np.arange(40), 0, 40)
    assert finish(cost("neighbours", 40, 0)).comparisons == search.measured


@pytest.mark.parametrize("seed", range(3))
def test_the_sentences_agree_with_both_curves_at_every_stop(seed):
    lab = visit(f"lesson=distance&seed={seed}&n=32")
    for n in Distance.SIZES:
        lab.handle("set", "n", str(n))
        said = status(settle(lab))
        forest, rival = (lab.lesson.cost_of(method, n) for method in Distance.METHODS)
        less, more = sorted([forest.comparisons, rival.comparisons])
        assert f" {more / less:.1f} times" in said
        assert ("raise n" in said) == (forest.comparisons > rival.comparisons)
        shown = re.search(r"more memory here: ([\d.]+) kB against ([\d.]+) kB", said).groups()
        assert list(map(float, shown)) == pytest.approx(
            [forest.memory / 1000, rival.memory / 1000], abs=0.5
        )
        assert forest.memory > rival.memory


def test_where_the_curves_cross_neither_is_called_cheaper():
    said = [status(visit(f"lesson=distance&n={n}")) for n in range(840, 1000, 40)]
    assert any("about the same work" in sentence for sentence in said)
    assert not any("1.0 times" in sentence for sentence in said)


@pytest.mark.parametrize("seed", range(2))
def test_the_points_outgrow_the_forest_at_some_tens_of_thousands_of_rows(seed):
    forest, rival = (finish(cost(method, 70_000, seed)).memory for method in Distance.METHODS)
    assert forest < rival


def test_times_are_measured_at_each_press_and_shared_with_nobody():
    lab = visit("lesson=distance&n=64")
    assert " ms" not in status(lab)
    lab.handle("time_both")
    assert "At the best of 3 runs" in status(settle(lab))
    assert " ms" not in status(visit("lesson=distance&n=64"))
    lab.handle("time_both")
    assert lab.lesson.job is not None
    lab.handle("advance", 1)
    assert " ms" not in status(settle(lab))

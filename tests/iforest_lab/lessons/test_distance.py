import pytest

from iforest.utils.progress import finish
from iforest_lab.lessons.distance.costs import cost
from iforest_lab.lessons.distance.state import Distance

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

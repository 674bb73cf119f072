"""Masks, blocks, groups of trees and threads all give what a plain walk gives."""

import numpy as np
import pytest

from iforest import ExtendedIsolationForest, IsolationForest, SCiForest

RANDOM = np.random.default_rng(0)
NORMAL = RANDOM.normal(size=(1500, 4))
TABLES = {
    "few values": NORMAL.round(),
    "apart in the last bits only": 1 + RANDOM.integers(0, 3000, (1500, 4)) * 2.0**-52,
    "zeros of both signs": RANDOM.choice([-5e-324, -0.0, 0.0, 5e-324], (1500, 4)),
    "the greatest numbers": np.sign(NORMAL).cumsum(axis=1) / 4 * np.finfo(float).max,
    "columns that are never cut": NORMAL * [0, 1, 0, 1],
    "wide and sparse": (RANDOM.random((1500, 200)) < 0.02).astype(float),
}


def walked(forest, X):
    return np.transpose([tree.h[tree.leaves(X)] for tree in forest.trees])


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("trees", [1, 40, 300])
def test_masks_reach_the_leaves_that_a_walk_does(name, trees):
    X = TABLES[name]
    forest = IsolationForest(trees, random_state=0).fit(X[:1000])
    assert np.array_equal(forest.path_length_by_tree(X), walked(forest, X))


def test_a_group_of_trees_may_have_no_cut_at_all():
    X = np.r_[np.zeros(99_999), 1]
    forest = IsolationForest(1000, random_state=0).fit(X)
    assert 0 < forest.nodes.is_cut.sum() < 8  # fewer than there are groups
    assert np.array_equal(forest.path_length_by_tree(X[-900:]), walked(forest, X[-900:]))


@pytest.mark.parametrize("kind", [IsolationForest, ExtendedIsolationForest, SCiForest])
@pytest.mark.parametrize("rows", [0, 1, 2, 1500])
def test_parts_scored_in_one_pass_score_as_they_do_alone(kind, rows):
    forest, X = kind(301, 32, random_state=0).fit(NORMAL), NORMAL[:rows]
    alone = [part.path_length(X, 4) for part in forest.split(7)]
    assert np.array_equal(forest.path_length_by_part(X, 7, 4), alone)


@pytest.mark.parametrize("rows", [1, 2, 3, 500, 9000])
def test_a_score_is_the_same_to_the_last_bit_among_any_number_of_rows(rows):
    X = np.random.default_rng(1).normal(size=(20_000, 3))
    forest = IsolationForest(200, random_state=0).fit(X)
    assert np.array_equal(forest.anomaly_score(X[:rows]), forest.anomaly_score(X)[:rows])


@pytest.mark.parametrize("rows", [100, 1500])
def test_the_calls_that_a_browser_uses_give_the_same_scores(monkeypatch, rows):
    forest = IsolationForest(random_state=0).fit(NORMAL)
    expected = forest.anomaly_score(NORMAL[:rows])
    for module in "utils.arrays", "engine.row_sets":
        monkeypatch.setattr(f"iforest.{module}.IN_BROWSER", True)
    assert np.array_equal(forest.anomaly_score(NORMAL[:rows]), expected)

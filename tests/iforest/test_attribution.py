import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import iforest
from iforest import IsolationForest, c


@given(st.integers(2, 600), st.integers(1, 5), st.sampled_from(["auto", None]), st.integers(0, 99))
def test_credits_add_up_to_the_cuts_saved(n, columns, max_depth, seed):
    X = np.random.default_rng(seed).standard_t(2, (n, columns)).round(1)
    forest = IsolationForest(7, max_depth=max_depth, random_state=seed).fit(X)
    saved = c(forest.psi) - forest.path_length(X)
    assert forest.explain(X).sum(axis=1) == pytest.approx(saved, abs=1e-12)


def test_credits_are_those_of_the_traced_cuts_and_a_constant_column_gets_none():
    X = np.random.default_rng(0).normal(size=(500, 4)) * [1, 1, 0, 1]
    forest = IsolationForest(20, random_state=0).fit(X)
    expected = np.zeros(4)
    for tree in forest.trees:
        for step in tree.trace(X[3]):
            expected[step.column] += (c(step.rows_before) - 1 - c(step.rows_left)) / 20
    assert forest.explain(X)[3] == pytest.approx(expected)
    assert forest.explain(X[3])[0] == pytest.approx(expected)
    assert not forest.explain(X)[:, 2].any()
    assert forest.explain(X[:0]).shape == (0, 4)


@pytest.mark.parametrize("columns", [3, 10])
def test_a_planted_cause_is_named(columns):
    named = []
    for seed in range(20):
        random = np.random.default_rng(seed)
        X, cause = random.normal(size=(1000, columns)), random.integers(columns, size=10)
        X[np.arange(10), cause] = random.choice([-1, 1], 10) * random.uniform(5, 7, 10)
        credit = IsolationForest(random_state=seed).fit(X).explain(X[:10])
        named += list(credit.argmax(axis=1) == cause)
    assert np.mean(named) >= 0.95


def test_the_parts_of_a_forest_average_to_the_whole():
    X = iforest.datasets.blob(500).X
    forest = IsolationForest(30, random_state=0).fit(X)
    by_part = [part.path_length(X) for part in forest.split(3)]
    assert np.mean(by_part, axis=0) == pytest.approx(forest.path_length(X))
    assert by_part[0] == pytest.approx(IsolationForest(10, random_state=0).fit(X).path_length(X))

"""The plain algorithms and the fast path are two ways to the same numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iforest import IsolationForest, reference
from tests.iforest.test_forest import seeds, tables


@given(tables, st.integers(1, 4), st.integers(2, 50), seeds)
def test_the_reference_scores_as_the_fast_path_does(X, trees, psi, seed):
    fast = IsolationForest(trees, psi, random_state=seed).fit(X).anomaly_score(X)
    assert reference.anomaly_scores(X, trees, psi, seed) == pytest.approx(fast, rel=0, abs=1e-15)


@given(tables, seeds)
def test_and_grows_the_very_same_cuts(X, seed):
    def plain(tree, node):
        if not tree.is_cut[node]:
            return (tree.size[node],)
        left = tree.left[node]
        return tree.column[node], tree.threshold[node], plain(tree, left), plain(tree, left + 1)

    forest = IsolationForest(2, random_state=seed).fit(X)
    assert reference.grow_forest(X, 2, len(X), seed) == [plain(tree, 0) for tree in forest.trees]


def test_so_it_does_on_enough_rows_for_sampling_and_masks_and_with_a_constant_column():
    X = np.random.default_rng(0).standard_t(3, (450, 4)).round(1) * [1, 0, 1, 1]
    fast = IsolationForest(5, random_state=0).fit(X).anomaly_score(X)
    assert reference.anomaly_scores(X, 5) == pytest.approx(fast, rel=0, abs=1e-15)


@pytest.mark.parametrize("bad", [{"n_estimators": 0}, {"max_samples": 1}, {"random_state": -1}])
def test_a_bad_argument_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        reference.anomaly_scores([0, 1, 10], **bad)

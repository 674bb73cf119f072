import numpy as np
import pytest
from sklearn import ensemble

import iforest
from iforest import training_data

RANDOM = np.random.default_rng(0)
X = np.c_[RANDOM.normal(50, 5, 2000), RANDOM.exponential(3, 2000), RANDOM.integers(0, 2, 2000)]
FORESTS = {
    "ours": lambda: iforest.IsolationForest(random_state=0).fit(X),
    "sklearn": lambda: iforest.from_sklearn(ensemble.IsolationForest(random_state=0).fit(X)),
    "bootstrap": lambda: iforest.from_sklearn(
        ensemble.IsolationForest(bootstrap=True, max_features=2, random_state=0).fit(X)
    ),
}


@pytest.fixture(scope="module", params=FORESTS)
def forest(request):
    return FORESTS[request.param]()


def test_the_record_gives_each_column_s_quantiles(forest):
    for j, column in enumerate(X.T):
        estimates = training_data.quantiles(forest, j, 21)
        width = np.ptp(np.quantile(column, [0.05, 0.95]))
        inner = np.quantile(column, [0.05, 0.25, 0.75, 0.95])
        assert estimates[[1, 5, 15, 19]] == pytest.approx(inner, abs=0.04 * width)
        assert column.min() <= estimates[0] < estimates[-1] <= column.max()
        assert np.ptp(estimates) > 0.75 * np.ptp(column)


def test_the_record_gives_the_mean_attribution_of_each_tree_s_own_sample(forest):
    each = [tree.explain(X[np.unique(tree.samples)]).mean(axis=0) for tree in forest.split(100)]
    assert training_data.mean_attribution(forest) == pytest.approx(np.mean(each, axis=0))


def test_a_forest_knows_the_table_that_it_was_fitted_on(forest):
    assert training_data.is_training_table(forest, X)
    for other in X[::-1], X[:1500], np.vstack([X, X[:50]]), X * 1.01:
        assert not training_data.is_training_table(forest, other)


def test_a_column_that_is_never_cut_is_unknown():
    forest = iforest.IsolationForest(20, random_state=0).fit(np.c_[X, np.ones(len(X))])
    assert training_data.quantiles(forest, 3) is None

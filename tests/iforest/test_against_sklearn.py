from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats
from sklearn import ensemble, metrics

import iforest


def correlations(X):
    """Between our scores and scikit-learn's, and between scikit-learn's under different seeds."""
    seeds = range(8)
    theirs = [-ensemble.IsolationForest(random_state=s).fit(X).score_samples(X) for s in seeds]
    ours = [iforest.IsolationForest(random_state=s).fit(X).anomaly_score(X) for s in seeds]
    pairings = product(ours, theirs), combinations(theirs, 2)
    return [np.array([np.corrcoef(a, b)[0, 1] for a, b in pairs]) for pairs in pairings]


def test_on_the_thirty_points_we_agree_with_sklearn_as_it_does_with_itself():
    across, own = correlations(iforest.datasets.blob().X)
    assert across.mean() > max(own.mean() - own.std(), 0.985)


def test_on_five_heavy_tailed_columns_too():
    across, own = correlations(np.random.default_rng(0).standard_t(4, (1500, 5)))
    assert across.mean() > own.mean() - own.std()


def test_auc_with_ties():
    random = np.random.default_rng(0)
    labels = random.random(500) < 0.2
    scores = (random.normal(size=500) + labels).round(1)
    assert iforest.auc(labels, scores) == pytest.approx(metrics.roc_auc_score(labels, scores))


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_each_tree_cuts_the_columns_that_scipy_ranks_highest_by_kurtosis(scale):
    X = np.random.default_rng(0).standard_t(np.arange(3, 11), (2000, 8))
    with_constant = np.c_[X * scale, np.full(len(X), 0.1)]
    for tree in (
        iforest.IsolationForest(20, top_kurtosis=3, random_state=0).fit(with_constant).trees
    ):
        assert set(tree.column[tree.is_cut]) == set(stats.kurtosis(X[tree.sample]).argsort()[-3:])

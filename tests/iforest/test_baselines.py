"""ORCA and LOF against scikit-learn's neighbours, and the measures that judge them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from iforest import auc, baselines, datasets
from iforest.metrics import roc_curve


def cloud(n, columns=4, seed=0):
    return np.random.RandomState(seed).standard_t(3, (n, columns))


def sklearn_distances(X, k):
    return NearestNeighbors(n_neighbors=k, algorithm="kd_tree").fit(X).kneighbors()


@pytest.mark.parametrize("columns", [1, 4, 40])
def test_neighbours_are_those_of_scikit_learn(columns):
    X = cloud(900, columns)
    ours, (distance, row) = baselines.nearest(X, 7), sklearn_distances(X, 7)
    assert np.allclose(ours.distance, distance, rtol=1e-9, atol=0)
    assert (ours.row == row).all()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=4, max_size=30))
def test_a_duplicate_is_a_neighbour_but_the_row_itself_is_not(rows):
    found = baselines.nearest(rows, 3)
    assert np.allclose(found.distance, np.sort(cdist(rows, rows), axis=1)[:, 1:4])
    assert (found.row != np.arange(len(rows))[:, None]).all()
    assert np.isfinite(baselines.lof(rows, 3)).all()


def test_close_neighbours_far_from_the_centre_keep_their_digits():
    X = cloud(300) + np.resize([0, 1.7e9], (300, 1))
    assert np.allclose(baselines.nearest(X).distance, sklearn_distances(X, 5)[0])


@pytest.mark.parametrize("k", [2, 10])
def test_lof_is_that_of_scikit_learn_at_any_scale(k):
    X = cloud(800)
    theirs = -LocalOutlierFactor(n_neighbors=k).fit(X).negative_outlier_factor_
    assert np.allclose(baselines.lof(X, k), theirs)
    assert np.allclose(baselines.lof(X * 1e-15, k), theirs)


@pytest.mark.parametrize(("seed", "top"), [(0, None), (1, 30), (2, 1)])
def test_orca_prunes_and_still_finds_the_exact_top(seed, top):
    X = cloud(5000, seed=seed)
    found, exact = baselines.orca(X, top=top, random_state=seed), sklearn_distances(X, 5)[0].mean(1)
    assert list(found.top) == list(np.argsort(-exact)[: top or 5000 // 8])
    assert np.allclose(found.scores[~found.pruned], exact[~found.pruned])
    assert (found.scores >= exact - 1e-12).all()
    assert found.pruned.mean() > 0.3
    assert found.distances < (0.35 if top else 0.7) * 5000 * 4999


def test_orca_asked_for_every_row_measures_every_distance():
    found = baselines.orca(cloud(2500), top=2500)
    assert (found.distances, found.pruned.any()) == (2500 * 2499, False)


def test_unit_range_copes_with_constant_and_extreme_columns():
    scaled = baselines.unit_range([[7, -1e308], [7, 0], [7, 1e308]])
    assert scaled.tolist() == [[0, 0], [0, 0.5], [0, 1]]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: baselines.lof(cloud(10)), "k must be a whole number from 1 to 9"),
        (lambda: baselines.orca(cloud(10), top=11), "top must be"),
        (lambda: baselines.nearest([[0], [np.nan]], 1), "row 1, column 0"),
        (lambda: baselines.nearest([[0], [1e300]], 1), "too large"),
        (lambda: roc_curve([1, 1], [0.1, 0.2]), "both anomalies and normal rows"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_the_roc_curve_is_that_of_scikit_learn_and_has_the_auc_beneath_it():
    random = np.random.RandomState(0)
    labels = random.rand(300) < 0.2
    scores = random.randint(0, 12, 300) + 2 * labels
    false_alarms, caught = roc_curve(labels, scores)
    theirs = metrics.roc_curve(labels, scores, drop_intermediate=False)
    assert np.allclose([false_alarms, caught], theirs[:2])
    assert np.trapezoid(caught, false_alarms) == pytest.approx(auc(labels, scores))


def test_a_sample_keeps_the_share_of_anomalies_and_repeats_no_row():
    part = datasets.sample(datasets.mulcross_like(5000), 700, seed=3)
    assert (len(np.unique(part.X, axis=0)), part.is_anomaly.sum()) == (700, 70)


def test_more_noise_keeps_the_real_columns_and_the_earlier_noise():
    X = cloud(50)
    less, more = datasets.with_noise(X, 3), datasets.with_noise(X, 9)
    assert (less[:, :4] == X).all()
    assert (more[:, :7] == less).all()

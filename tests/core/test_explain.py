import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import ensemble, pipeline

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


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_features": 2},
        {"bootstrap": True},
        {"max_features": 0.5, "bootstrap": True, "max_samples": 0.9},
        {"max_samples": 2},
    ],
)
def test_an_imported_forest_scores_as_sklearn_does(options):
    X = np.random.default_rng(1).standard_t(3, (700, 5)) * [1, 1e-3, 1e6, 1, 1] + [0, 0, 0, 1e5, 0]
    X[:, 4] = X[:, 4].round()
    model = ensemble.IsolationForest(n_estimators=30, random_state=0, **options).fit(X)
    forest = iforest.from_sklearn(model)

    # Rows on both sides of every threshold, where the float32 cast and the tie rule decide.
    cuts = np.flatnonzero(forest.nodes.is_cut)
    on, under = np.resize(X, (2, len(cuts), 5))
    place = np.arange(len(cuts)), forest.nodes.column[cuts]
    on[place] = forest.nodes.threshold[cuts]
    under[place] = np.nextafter(on[place], -np.inf)
    rows = np.vstack([X, on, under])

    assert forest.anomaly_score(rows) == pytest.approx(-model.score_samples(rows), abs=1e-9)
    saved = forest.typical_path_length - forest.path_length(X)
    assert forest.explain(X).sum(axis=1) == pytest.approx(saved, abs=1e-12)


def test_an_imported_forest_keeps_its_column_names():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(99, 3)), columns=["a", "b", "c"])
    model = ensemble.IsolationForest(max_features=2, random_state=0).fit(table)
    forest = iforest.from_sklearn(model)
    shuffled = table[["c", "a", "b"]]
    assert forest.anomaly_score(shuffled) == pytest.approx(-model.score_samples(table), abs=1e-9)
    assert {step.name for step in forest.trees[0].trace(table.iloc[0])} <= {"a", "b", "c"}


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (ensemble.IsolationForest(), "fitted"),
        (pipeline.make_pipeline(ensemble.IsolationForest()), "not Pipeline"),
    ],
)
def test_other_models_are_refused(model, cause):
    with pytest.raises(ValueError, match=cause):
        iforest.from_sklearn(model)

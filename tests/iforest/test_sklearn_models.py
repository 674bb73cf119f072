import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, pipeline

import iforest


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


@pytest.mark.parametrize("gaps_in_training", [0, 0.1])
@pytest.mark.parametrize("n_rows", [1, 900])
def test_rows_with_nan_score_as_in_sklearn(gaps_in_training, n_rows):
    random = np.random.default_rng(0)
    X, rows = random.normal(size=(500, 4)), random.normal(size=(n_rows, 4))
    X[random.random(X.shape) < gaps_in_training] = np.nan
    rows[random.random(rows.shape) < 0.2] = rows[0, 1] = np.nan
    model = ensemble.IsolationForest(n_estimators=30, max_features=3, random_state=0).fit(X)
    forest = iforest.from_sklearn(model)
    assert forest.anomaly_score(rows) == pytest.approx(-model.score_samples(rows), abs=1e-9)
    saved = forest.typical_path_length - forest.path_length(rows)
    assert forest.explain(rows).sum(axis=1) == pytest.approx(saved)
    for bad in "text", np.inf:
        with pytest.raises(ValueError, match="row 0, column 1"):
            forest.anomaly_score(np.array([[np.nan, bad, 0, 0]], dtype=object))


def test_a_warm_start_keeps_every_tree_and_the_seed_is_known():
    X = np.random.default_rng(0).normal(size=(300, 2))
    model = ensemble.IsolationForest(n_estimators=30, warm_start=True, random_state=7).fit(X)
    forest = iforest.from_sklearn(model.set_params(n_estimators=70).fit(X))
    assert (len(forest.trees), forest.seed) == (70, 7)
    assert set(forest.trees[29].sample) == {-1}
    assert list(forest.trees[69].sample) == sorted(model.estimators_samples_[-1])
    assert iforest.from_sklearn(ensemble.IsolationForest(n_estimators=2).fit(X)).seed is None

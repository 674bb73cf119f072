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

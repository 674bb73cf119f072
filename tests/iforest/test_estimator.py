"""The forests inside scikit-learn's tools."""

import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import base, ensemble, exceptions, model_selection, pipeline, preprocessing
from sklearn.utils.estimator_checks import check_estimator

import iforest
from iforest import ExtendedIsolationForest, IsolationForest, SCiForest

each = pytest.mark.parametrize("kind", [IsolationForest, ExtendedIsolationForest, SCiForest])
X, IS_ANOMALY = iforest.datasets.blob(400, 20)
LIBRARY_DOCS = Path(__file__).parents[2] / "docs" / "library.md"


@each
def test_it_passes_every_estimator_check_but_those_that_the_docs_list(kind):
    on_purpose = set(re.findall(r"`(check_\w+)`", LIBRARY_DOCS.read_text(encoding="utf-8")))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        results = check_estimator(kind(10), on_fail=None, on_skip=None)
    assert {r["check_name"] for r in results if r["status"] == "failed"} == on_purpose
    assert "check_outliers_train" in {r["check_name"] for r in results if r["status"] == "passed"}


@each
def test_the_signs_are_those_of_scikit_learn(kind):
    forest = kind(random_state=0).fit(X, IS_ANOMALY)
    scores = forest.anomaly_score(X)
    assert (forest.score_samples(X) == -scores).all()
    assert forest.decision_function(X) == pytest.approx(0.5 - scores)
    assert (forest.predict(X) == np.where(scores > 0.5, -1, 1)).all()


@each
def test_contamination_moves_the_line_and_no_score(kind):
    usual, strict = kind(random_state=0).fit(X), kind(contamination=0.05, random_state=0)
    flagged = strict.fit_predict(X) == -1
    assert flagged.sum() == 20
    assert IS_ANOMALY[flagged].mean() >= 0.9
    assert (strict.anomaly_score(X) == usual.anomaly_score(X)).all()
    assert strict.offset_ == pytest.approx(np.percentile(strict.score_samples(X), 5))


@pytest.mark.parametrize(
    ("values", "contamination", "flagged"),
    [([0] * 80 + [1] * 20, 0.1, 20), ([7] * 50, 0.1, 0), ([7] * 50, "auto", 0)],
)
def test_ties_stay_together_and_identical_rows_are_no_outliers(values, contamination, flagged):
    assert np.sum(IsolationForest(contamination=contamination).fit_predict(values) == -1) == flagged


@each
def test_a_clone_has_the_arguments_and_no_trees(kind):
    forest = kind(np.int64(7), contamination=np.float64(0.1), random_state=3).fit(X)
    clone = base.clone(forest)
    assert clone.get_params() == forest.get_params()
    with pytest.raises(exceptions.NotFittedError):
        clone.predict(X)
    assert (clone.fit(X).decision_function(X) == forest.decision_function(X)).all()


@each
def test_a_grid_search_over_a_pipeline_prefers_more_trees(kind):
    steps = [("scale", preprocessing.StandardScaler()), ("forest", kind(random_state=0))]
    grid = {"forest__n_estimators": np.array([1, 50]), "forest__contamination": [0.05]}
    folds = model_selection.StratifiedKFold(2, shuffle=True, random_state=0)
    search = model_selection.GridSearchCV(
        pipeline.Pipeline(steps), grid, scoring="roc_auc", cv=folds
    )
    search.fit(X, np.where(IS_ANOMALY, -1, 1))
    assert search.best_params_["forest__n_estimators"] == 50
    assert np.sum(search.predict(X) == -1) == 20
    assert "forest" in search.best_estimator_._repr_html_()


@pytest.mark.parametrize(
    ("name", "value"),
    [("contamination", 0), ("contamination", 0.6), ("contamination", "most"), ("depth", 3)],
)
def test_a_bad_change_is_named_and_nothing_changes(name, value):
    forest = IsolationForest()
    with pytest.raises(ValueError, match=name):
        forest.set_params(n_estimators=5, **{name: value})
    assert forest.get_params() == IsolationForest().get_params()


def test_it_knows_the_columns_of_a_frame_by_scikit_learn_s_names():
    forest = IsolationForest(5).fit(pd.DataFrame(X, columns=["a", "b"]))
    assert (forest.n_features_in_, list(forest.feature_names_in_)) == (2, ["a", "b"])
    assert not hasattr(forest.fit(X), "feature_names_in_")


@pytest.mark.parametrize("contamination", ["auto", 0.03])
def test_an_imported_forest_predicts_as_the_model_does(contamination):
    model = ensemble.IsolationForest(contamination=contamination, random_state=0).fit(X)
    assert (iforest.from_sklearn(model).predict(X) == model.predict(X)).all()

"""The user's own model, as it is."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import compose, decomposition, ensemble, feature_selection, impute
from sklearn import preprocessing as steps
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import make_pipeline

import iforest
from iforest_lab import explain
from tests.iforest_lab.files import download, shown, upload
from tests.iforest_lab.findings.made_up import staff
from tests.iforest_lab.findings.test_reference import numbers_in
from tests.iforest_lab.visits import html, status, visit, words

NUMBERS = ["pay", "age", "hours"]
TRAINING, NEW = staff(600), staff(80, seed=1)
TRAINING.loc[::25, "hours"] = NEW.loc[9, "hours"] = np.nan
NEW.loc[5, "pay"], NEW.loc[6, "hours"] = 9_000_000, 95


def forest(**options):
    return ensemble.IsolationForest(n_estimators=60, contamination=0.03, random_state=0, **options)


def pipeline(*for_numbers, encoder=None, last=None):
    numbers = make_pipeline(impute.SimpleImputer(add_indicator=not for_numbers), *for_numbers)
    columns = compose.make_column_transformer(
        (encoder or steps.OneHotEncoder(), ["grade"]), (numbers, NUMBERS)
    )
    return make_pipeline(columns, forest() if last is None else last).fit(TRAINING)


PIPELINES = {
    "indicator": pipeline,
    "standard": lambda: pipeline(steps.StandardScaler()),
    "robust, ordinal": lambda: pipeline(steps.RobustScaler(), encoder=steps.OrdinalEncoder()),
    "log": lambda: pipeline(steps.FunctionTransformer(np.log), steps.MinMaxScaler()),
    "reversed": lambda: pipeline(steps.FunctionTransformer(np.negative)),
    "box-cox": lambda: pipeline(steps.PowerTransformer("box-cox")),
    "our forest": lambda: pipeline(
        steps.StandardScaler(), last=iforest.IsolationForest(60, contamination=0.03, random_state=0)
    ),
}


@pytest.mark.parametrize("name", PIPELINES)
def test_reasons_are_in_the_original_columns_and_units(name):
    model = PIPELINES[name]()
    found = explain(NEW, model)
    assert found.scores == pytest.approx(-model.score_samples(NEW), abs=1e-9)
    assert found.threshold == pytest.approx(-model[-1].offset_)
    assert set(np.flatnonzero(found.flagged)) == {5, 6, *np.flatnonzero(model.predict(NEW) < 0)}
    assert sorted(found.columns) == sorted(TRAINING)
    for row, column in (5, "pay"), (6, "hours"):
        why, known = found.why(row), TRAINING[column]
        assert why.sentence.startswith(f"{column} is")
        expected = NEW.loc[row, column], known.min(), known.max()
        assert numbers_in(why.sentence) == pytest.approx(
            expected, abs=0.15 * (known.max() - known.min())
        )


@pytest.mark.parametrize("contamination", ["auto", 0.02, 0.25])
@pytest.mark.parametrize("kind", [ensemble.IsolationForest, iforest.IsolationForest])
def test_flags_equal_predict_even_for_rows_that_lie_on_the_line(kind, contamination):
    X = np.random.default_rng(0).poisson(2, (401, 2)).astype(float)
    X[0, 0] = 500
    model = kind(n_estimators=40, contamination=contamination, random_state=0).fit(X)
    for rows in X, X[::-1]:
        assert list(explain(rows, model).flagged) == list(model.predict(rows) == -1)
    assert "your model was fitted on it" in explain(X, model).summary


def test_pyod_s_forest_is_accepted():
    pyod = pytest.importorskip("pyod.models.iforest", exc_type=ImportError)
    rows = staff(200, seed=2)
    for model in pyod.IForest(contamination=0.05, random_state=0), pyod.IForest(random_state=1):
        model = make_pipeline(steps.StandardScaler(), model).fit(staff()[NUMBERS])
        seen = model[0].transform(rows[NUMBERS])
        for found in explain(rows, model), explain(seen, model[-1]):
            assert list(found.flagged) == list(model[-1].predict(seen) == 1)
            assert found.scores - found.threshold == pytest.approx(
                model[-1].decision_function(seen) - model[-1].threshold_, abs=1e-9
            )


def test_a_gap_is_left_to_a_model_that_takes_it():
    model = forest().fit(TRAINING[NUMBERS])
    found = explain(NEW, model)
    assert found.scores == pytest.approx(-model.score_samples(NEW[NUMBERS]), abs=1e-9)
    assert (
        found.why(9).note == "hours is missing, and the model has dealt with that in its own way."
    )


@pytest.mark.parametrize("form", [pl.from_pandas, pa.Table.from_pandas, lambda t: t[5:6]])
def test_any_frame_and_a_single_row_go_through_a_pipeline(form):
    model, table = pipeline(steps.StandardScaler()), form(NEW)
    found, row = explain(table, model), 5 % len(table)
    assert found.why(row).contributions == pytest.approx(explain(NEW, model).why(5).contributions)


def test_arrays_coded_categories_and_dropped_columns():
    X = np.c_[staff()[NUMBERS], np.resize([10, 20, 30], 400), np.zeros(400)]
    columns = compose.make_column_transformer((steps.OneHotEncoder(), [3]), remainder="passthrough")
    model = make_pipeline(columns, feature_selection.VarianceThreshold(), forest()).fit(X)
    found = explain(X[:50], model)
    assert found.columns == [f"column {j}" for j in (1, 2, 3, 4)]
    assert found.scores == pytest.approx(-model.score_samples(X[:50]), abs=1e-9)


def test_a_step_that_mixes_columns_is_stated_and_a_far_value_is_still_named():
    model = pipeline(steps.StandardScaler(), decomposition.PCA(2))
    alone, with_reference = explain(NEW, model), explain(NEW, model, TRAINING)
    assert "mixes these columns, as PCA does: pay, age, hours" in alone.summary
    assert alone.why(5).column.startswith("pca")
    assert with_reference.why(5).column == "pay"


def test_rows_that_have_not_been_through_the_pipeline_are_noticed():
    rows = staff()[NUMBERS]
    model = make_pipeline(steps.StandardScaler(), forest()).fit(rows)
    with pytest.warns(UserWarning, match="nothing like .* pass the whole Pipeline"):
        assert "nothing like" in explain(rows, model[-1]).summary
    assert "nothing like" not in explain(rows[::-1], model).summary


@pytest.mark.parametrize("name", ["indicator", "log", "reversed"])
def test_a_pipeline_s_what_if_is_its_own_and_survives_in_a_lab_file(name):
    model = PIPELINES[name]()
    lab = shown(NEW, model, TRAINING, row=6, tab="replay")
    lab.handle("edit", 1, "71234")
    edited = NEW[5:6].assign(pay=71_234)
    assert lab.lesson.shown.score == pytest.approx(-model.score_samples(edited)[0], abs=1e-3)
    for value, side, cut in re.findall(
        r"pay: ([\d,]+) is (below|at least) ([\d,]+)", words(html(lab))
    ):
        assert (numbers_in(value) < numbers_in(cut)) == (side == "below")
    again = upload(visit("lesson=explain"), "work.iflab", download(lab, "lab"))
    assert status(again) == status(lab)
    assert download(again, "report") == download(lab, "report")


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (make_pipeline(steps.StandardScaler()), {}, "not StandardScaler"),
        (forest(), {}, "has been fitted"),
        (iforest.ExtendedIsolationForest(5).fit(staff()[NUMBERS]), {}, "oblique"),
        (
            forest().fit(pd.DataFrame({"grade": [1, 2, 3]})),
            {},
            "takes numbers in the column “grade”",
        ),
        (forest().fit(np.eye(7)), {}, "fitted on 7 columns with no names"),
        (forest().fit(staff()[NUMBERS]), {"within": "grade"}, "its columns are fixed"),
        (forest().fit(staff()[NUMBERS]), {"exclude": "age"}, "its columns are fixed"),
    ],
)
def test_what_cannot_be_done_is_named(model, options, cause):
    with pytest.raises(ValueError, match=cause):
        explain(NEW, model, **options)


class OwnStep(TransformerMixin, BaseEstimator):
    """It does not say what it was fitted on."""

    def __init__(self, work):
        self.work = work

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return self.work(X)


def log_in_place(X):
    X["pay"] = np.log(X["pay"])
    return X[["pay", "age"]]


@pytest.mark.parametrize(
    "work",
    [
        lambda X: X[["pay", "age"]],
        log_in_place,
        lambda X: X[["pay"]].assign(grade=X.grade.cat.codes),
        lambda X: pd.get_dummies(X),
        lambda X: X[["pay"]].assign(hour=X.index.hour, each=X.pay / X.age),
    ],
)
def test_a_step_of_the_user_s_own_gets_their_frame_with_its_types_and_index(work):
    rows = (
        staff().astype({"grade": "category"}).set_axis(pd.date_range("2026", periods=400, freq="h"))
    )
    model = make_pipeline(OwnStep(work), forest()).fit(rows[:300].copy())
    new = rows[300:].copy()
    new.iloc[3, 1] = 9e7
    found = explain(new, model)
    assert new.pay.iloc[3] == 9e7
    assert found.scores == pytest.approx(-model.score_samples(new.copy()), abs=1e-9)
    assert found.why(3).column == "pay"


def test_steps_that_cannot_be_traced_say_so_and_a_mix_never_takes_a_column_s_name():
    rows = staff()[NUMBERS]
    changes = make_pipeline(OwnStep(lambda X: X.diff().fillna(0)), forest()).fit(rows)
    found = explain(rows, changes)
    assert "cannot be traced to single columns" in found.summary
    assert found.columns == ["input 1", "input 2", "input 3"]
    found = explain(rows[:50], make_pipeline(steps.Normalizer(), forest()).fit(rows))
    assert found.why(int(found.ranks.argmin())).column.removeprefix("transformed ") in NUMBERS
    assert len(found.why(0).contributions) == len(found.columns) == 6


@pytest.mark.parametrize(
    "step",
    [
        steps.KBinsDiscretizer(5, encode="ordinal"),
        steps.KBinsDiscretizer(5, encode="onehot-dense"),
        steps.SplineTransformer(),
        steps.QuantileTransformer(n_quantiles=50),
        steps.FunctionTransformer(lambda X: X.clip(upper=9)),
    ],
)
def test_a_step_that_flattens_the_ends_gives_no_false_range(step):
    rows = pd.DataFrame(np.random.default_rng(0).lognormal(size=(1500, 2)), columns=["a", "b"])
    model = make_pipeline(step, forest()).fit(rows)
    found = explain(rows[:1000], model)
    assert list(found.flagged) == list(model.predict(rows[:1000]) < 0)
    assert "not checked for far-out values: a, b" in found.summary


def test_columns_that_are_seldom_or_never_cut_give_no_false_flags():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(600, 200)).round(3)).add_prefix("x")
    rows["late"], rows["errors"] = np.where(random.random(600) < 0.3, np.nan, 0), 0
    for columns in list(rows), ["x0", "late", "errors"]:
        model = forest().fit(rows[columns])
        found = explain(rows[:500], model)
        assert list(found.flagged) == list(model.predict(rows[:500][columns]) < 0)
    assert "not checked for far-out values: late, errors" in found.summary


def test_a_file_is_read_for_a_model_as_a_program_would_read_it(tmp_path):
    rows = staff()[NUMBERS].assign(on_call=np.arange(400) % 5 == 0)
    rows.loc[:9, "hours"] = -999
    rows.to_csv(tmp_path / "staff.csv", index=False)
    for model in forest().fit(rows), make_pipeline(steps.StandardScaler(), forest()).fit(rows):
        found = explain(tmp_path / "staff.csv", model)
        assert found.scores == pytest.approx(-model.score_samples(rows), abs=1e-9)

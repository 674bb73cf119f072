import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import ensemble

import iforest
from iforest_lab.findings.opening import case_of
from tests.iforest_lab.files import INPUTS, download, shown, upload
from tests.iforest_lab.visits import visit


def test_a_data_frame_is_scored_by_the_user_s_own_model_and_saved_with_it():
    table = pd.read_csv(INPUTS / "orders.csv", index_col="order_id")
    model = ensemble.IsolationForest(random_state=1).fit(table[["minutes", "amount"]])
    lab = shown(table, model)
    expected = -model.score_samples(table[["minutes", "amount"]])
    assert lab.lesson.ranking.scores == pytest.approx(expected, abs=1e-9)
    assert lab.lesson.findings.names[16] == "5017"
    again = upload(visit("lesson=explain"), "work.iflab", download(lab, "lab"))
    assert again.lesson.ranking.scores == pytest.approx(expected, abs=1e-9)
    with pytest.raises(ValueError, match="lacks the model's columns 'amount'"):
        case_of(table.drop(columns="amount"), model)


def test_an_array_arrives_exactly_with_every_row():
    X = np.random.default_rng(0).normal(size=(30, 2)).astype(np.float32)
    X[[0, -1]] = np.nan
    ranking = shown(X, None).lesson.ranking
    np.testing.assert_array_equal(np.transpose([feature.known for feature in ranking.features]), X)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_any_kind_of_frame_gives_the_same_table(frame):
    values = {"who": ["a", None, "c"], "x": [1.5, None, 9.0], "on": [True, False, True]}
    assert case_of(frame(values))[0].table.source.data.decode("utf-8-sig").split() == [
        "who,x,on",
        "a,1.5,1",
        "NaN,NaN,0",
        "c,9.0,1",
    ]


def test_columns_with_numbers_for_names_are_matched_and_repeated_names_are_refused():
    table = pd.DataFrame([[1, 5], [2, 9], [40, 7]])
    case, _ = case_of(table[[1, 0]], iforest.IsolationForest(5).fit(table))
    assert case.usual_scored == (1, 0)
    with pytest.raises(ValueError, match="unique column names"):
        case_of(table[[0, 0]])

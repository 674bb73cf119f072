"""Cases with a known answer. Most are faults reported against other implementations."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import iforest
from iforest import IsolationForest

B = np.array([0, 1, 2, 3, 4, 5, 6, 50.0])


def scores(X, seed=0, **settings):
    return IsolationForest(random_state=seed, **settings).fit(X).anomaly_score(X)


@pytest.mark.parametrize(("n", "value"), [(1, 0), (2, 1), (3, 5 / 3), (30, 5.99), (256, 10.2487)])
def test_c(n, value):
    assert iforest.c(n) == pytest.approx(value, abs=5e-5)


@pytest.mark.parametrize("n", [7, 4095, 4096, 4097, 4098, 9000])
def test_c_equals_the_sum_of_fractions(n):
    exact = 2 * sum(Fraction(1, i) for i in range(1, n)) - Fraction(2 * (n - 1), n)
    assert iforest.c(n) == pytest.approx(float(exact), rel=1e-14)


def test_the_ln_estimate_of_c():
    assert iforest.c(np.array([3, 256]), exact=False) == pytest.approx([1.2074, 10.2448], abs=5e-5)
    assert [iforest.c(n, exact=False) for n in (0, 1, 2)] == [0, 0, 1]


def test_score_and_path_length_convert_both_ways():
    h = [0, iforest.c(30), 2 * iforest.c(30)]
    assert iforest.score_from_path_length(h, 30).tolist() == [1, 0.5, 0.25]
    assert iforest.path_length_from_score([1, 0.5, 0.25], 30).tolist() == h


def test_three_points():
    forest = IsolationForest(20_000, random_state=0).fit([0, 1, 10])
    assert forest.path_length([0, 1, 10]) == pytest.approx([1.9, 2, 1.1], abs=0.008)
    assert forest.anomaly_score([0, 1, 10]) == pytest.approx([0.454, 0.435, 0.633], abs=0.003)


def expected_depths(values):
    """Each gap is cut on the way to x with chance: its width / the distance to its far end."""
    low, high, x = values[:-1], values[1:], values[:, None]
    return ((high - low) / np.maximum(high - x, x - low)).sum(axis=1)


def test_the_closed_form_gives_the_known_depths_of_b():
    known = [3.330, 4.181, 4.500, 4.603, 4.540, 4.261, 3.450, 1.126]
    assert expected_depths(B) == pytest.approx(known, abs=6e-4)


@pytest.mark.parametrize("values", [B, np.sort(np.random.default_rng(1).lognormal(size=25))])
def test_full_trees_on_one_column_match_the_closed_form(values):
    forest = IsolationForest(20_000, max_depth=None, random_state=0).fit(values)
    assert forest.path_length(values) == pytest.approx(expected_depths(values), abs=0.05)


@pytest.mark.parametrize("n", [*range(2, 40), 255, 256, 257, 1000])
def test_identical_rows_score_exactly_a_half_and_none_is_flagged(n):
    s = scores(np.full((n, 2), 7.3))
    assert (s == 0.5).all()
    assert iforest.flag_top(s, 1).actual == 0


@pytest.mark.parametrize("seed", range(5))
def test_99_zeros_and_a_one(seed):
    assert scores([0] * 99 + [1], seed) == pytest.approx([0.4610] * 99 + [0.9206], abs=5e-5)


@pytest.mark.parametrize("moved", [B + 1.7e9, B * 1e-9, B * 1000, B * 1e-300, B * 1e300])
def test_offset_and_scale_change_nothing(moved):
    assert scores(moved).tolist() == scores(B).tolist()


def test_extremes_rank_first_without_overflow():
    assert set(scores([-1e308, 0, 1, 2, 1e308]).argsort()[-2:]) == {0, 4}
    assert scores([0, 1, 2, 3, 1e39]).argmax() == 4


@pytest.mark.parametrize("value", [1.0, 0.0, -1e308, 5e-324])
def test_neighbouring_floats_are_cut_apart(value):
    X = [value] * 3 + [np.nextafter(value, 2)]
    forest = IsolationForest(random_state=0).fit(X)
    assert forest.path_length(X)[3] == pytest.approx(1)
    assert forest.anomaly_score(X)[3] == pytest.approx(0.726, abs=5e-4)


def test_a_constant_column_is_never_cut_and_leaves_the_scores_as_they_were():
    X = np.random.default_rng(0).normal(size=(40, 2))
    padded = np.insert(X, 1, 3.0, axis=1)
    forest = IsolationForest(5000, random_state=0).fit(padded)
    cuts_on = np.bincount(forest.nodes.column[forest.nodes.is_cut])
    assert cuts_on[1] == 0
    assert cuts_on[0] / cuts_on[2] == pytest.approx(1, abs=0.03)
    with_it = forest.path_length_by_tree(padded)
    without = IsolationForest(5000, random_state=1).fit(X).path_length_by_tree(X)
    standard_error = np.sqrt((with_it.var(axis=1) + without.var(axis=1)) / 5000)
    assert (abs(with_it.mean(axis=1) - without.mean(axis=1)) < 4 * standard_error).all()


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1, 2], [3, np.nan]], "row 1, column 1 is NaN"),
        ([[1, 2], [-np.inf, 4]], "row 1, column 0 is infinite"),
        ([[1, None], [3, 4]], "row 0, column 1 is NaN"),
        ([[1, 2], ["many", 4]], "row 1, column 0 .* 'many'"),
        ([[1j, 2], [3, 4]], "row 0, column 0 .* not a number"),
        (np.array(["2020-01-01", "NaT"], dtype="datetime64[D]"), "not a number"),
        (np.ma.masked_equal([[1, 2], [-999, 4]], -999), "row 1, column 0"),
        (pd.DataFrame({"a": [1, 2], "b": pd.array([1, None], "Int64")}), "row 1, column 'b'"),
        (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), "more than one column is named 'a'"),
        ([[1, 2]], "at least 2 rows"),
        ([], "at least 2 rows"),
        (np.empty((5, 0)), "no column"),
        ([[1, 2], [3]], "same number of values"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        ("orders.csv", "table of numbers, not str"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(X, message):
    with pytest.raises(ValueError, match=message):
        IsolationForest().fit(X)


def test_bad_rows_are_refused_at_scoring_too():
    forest = IsolationForest().fit([[1, 2], [3, 4]])
    with pytest.raises(ValueError, match="row 1, column 0 is NaN"):
        forest.anomaly_score([[1, 2], [np.nan, 4]])
    with pytest.raises(ValueError, match="2 columns, not 3"):
        forest.anomaly_score([[1, 2, 3]])


def test_named_columns_are_matched_by_name():
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(50, 3)) * [1, 9, 99], columns=[*"abc"]
    )
    forest = IsolationForest(random_state=0).fit(frame)
    shuffled = frame[[*"cab"]].assign(label="text")
    assert forest.anomaly_score(shuffled).tolist() == forest.anomaly_score(frame).tolist()
    steps = forest.trees[0].trace(shuffled.iloc[7])
    assert steps == forest.trees[0].trace(frame.to_numpy()[7])
    assert [step.value for step in steps] == [frame.loc[7, step.name] for step in steps]
    with pytest.raises(ValueError, match="missing columns: 'a', 'c'"):
        forest.anomaly_score(frame[["b"]])


def test_ties_are_flagged_together():
    flags = iforest.flag_top(scores([0] * 80 + [1] * 20), share=0.1)
    assert (flags.asked, flags.actual) == (10, 20)
    assert flags.flagged.tolist() == [False] * 80 + [True] * 20


@pytest.mark.parametrize("seed", range(5))
def test_one_huge_value_among_zeros_is_pointed_out_and_no_zero_is_flagged(seed):
    X = np.r_[np.zeros(99_999), 1e6]
    assert not iforest.flag_top(scores(X, seed), share=0.01).flagged[:-1].any()
    assert np.flatnonzero(iforest.far_values(X)).tolist() == [99_999]

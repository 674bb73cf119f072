"""What is flagged when nothing is chosen, and whether the sentences are true."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import ensemble

from iforest_lab import explain
from iforest_lab.findings.summary import Summary
from tests.iforest_lab.files import INPUTS, judge, read
from tests.iforest_lab.findings.made_up import staff
from tests.iforest_lab.findings.test_analysis import table_of
from tests.iforest_lab.findings.test_reference import numbers_in
from tests.iforest_lab.visits import words


@pytest.mark.parametrize("kind", ["normal", "uniform"])
@pytest.mark.parametrize("n_columns", [1, 2, 3, 5, 30])
def test_a_clean_table_has_at_most_one_flag_in_a_hundred(kind, n_columns):
    for seed in range(3):
        X = getattr(np.random.default_rng(seed), kind)(size=(1000, n_columns))
        found = explain(X, trees=200, seed=seed)
        assert found.flagged.mean() <= 0.01
        assert "pure noise of the same shape" in found.summary


def test_a_score_that_is_asked_for_is_the_whole_rule():
    X = np.random.default_rng(0).normal(size=(3000, 12))
    X[7, 3] = 9
    found = explain(X, trees=100, score=0.6)
    assert list(found.flagged) == list(found.scores >= 0.6)
    assert not found.flagged[7]
    assert "far outside the rest of its column" in found.why(7).note


@pytest.mark.parametrize(("shape", "count", "sd"), [((5000, 30), 1, 8), ((19_000, 10), 20, 10)])
def test_values_that_the_trees_miss_are_flagged_with_their_column(shape, count, sd):
    X = np.random.default_rng(count).normal(size=shape).round(3)
    X[:count, 4] += sd - X[:count, 4].mean()
    found = explain(X, trees=50)
    assert found.flagged[:count].all()
    assert {found.why(row).column for row in range(count)} == {"column 5"}
    assert "Nothing stands out" not in found.summary


def test_one_odd_year_among_columns_that_move_together():
    found = explain(INPUTS / "years-as-headers.csv")
    why = found.why(int(found.ranks.argmin()))
    assert (why.name, why.column, found.flagged[7]) == ("Region H", "2022", True)


def test_a_broken_pair_is_flagged_and_told_given_its_partner():
    random = np.random.default_rng(0)
    distance = random.uniform(1, 20, 2000).round(1)
    table = pd.DataFrame(
        {"distance": distance, "minutes": 10 + 3 * distance + random.normal(0, 1, 2000)}
    )
    table = table.round(1).assign(noise=random.normal(size=2000))
    table.loc[11, ["distance", "minutes"]] = 5, 55
    why = (found := explain(table, trees=100)).why(11)
    assert (found.ranks[11], found.flagged[11]) == (1, True)
    told = numbers_in(why.sentence)
    usual = {"minutes": [55, 5, 25, 25], "distance": [5, 55, 15, 15]}[why.column]
    assert told == pytest.approx(usual, abs=3.5)
    assert told[2] < usual[2] < told[3]


def test_a_category_flags_its_rare_values_only():
    table = staff(1000)[["hours"]]
    table["shop"] = np.r_[
        ["head office"] * 60, np.resize([f"shop {i}" for i in range(40)], 939), ["kiosk"]
    ]
    found = explain(table, include="shop", trees=200)
    assert found.why(999).sentence.startswith("shop is “kiosk”, as in no other of the 1,000 rows.")
    assert found.flagged[999]
    assert found.scores[:60].mean() < 0.5
    assert "shop" not in {found.why(row).column for row in range(60)}


def test_a_log_scale_lets_a_tiny_amount_stand_out():
    amounts = np.random.default_rng(0).lognormal(7, 1, 2000).round(2)
    amounts[5] = 0.5
    table = pd.DataFrame({"amount": amounts})
    assert [f.name for f in Summary(judge(table_of(amounts[:, None]))).long_tailed] == ["column 1"]
    assert explain(table, trees=100).ranks[5] > 50
    found = explain(table, roles={"amount": "log"}, trees=100)
    assert found.ranks[5] <= 10
    assert found.why(5).sentence.startswith("amount is 0.50, where most rows lie between")


@pytest.mark.parametrize("line", [0.635, 0.6349, 0.55])
def test_a_score_is_never_written_on_the_wrong_side_of_the_line(line):
    table = table_of(np.random.default_rng(0).normal(size=(3000, 2)))
    findings = judge(table, by="score", score=line, trees=50)
    assert f"a score of {line} or more" in words(Summary(findings).flagged)
    for decimals in 2, 3:
        written = [float(findings.score_text(s, decimals)) for s in findings.ranking.scores]
        assert list(np.array(written) >= line) == list(findings.flagged)


@settings(max_examples=40)
@given(
    n=st.sampled_from([3, 9, 20, 22, 45, 300]),
    kinds=st.lists(st.sampled_from(["normal", "lognormal", "poisson"]), min_size=1, max_size=3),
    typo=st.booleans(),
    seed=st.integers(0, 99),
)
def test_each_sentence_is_true_of_the_table(n, kinds, typo, seed):
    random = np.random.default_rng(seed)
    X = np.column_stack([abs(getattr(random, kind)(size=n) * 100).round() + 1 for kind in kinds])
    X[0, 0] *= 100 if typo else 1
    findings = judge(
        read("a,b,c"[: 2 * len(kinds) - 1] + "".join("\n" + ",".join(map(str, r)) for r in X)),
        trees=20,
    )
    for explanation in findings.explanations(findings.order.rows[:8]):
        sentence = words(findings.sentence(explanation))
        assert not (
            explanation.excess and re.search("ordinary|No column|Neither|neither", sentence)
        )
        for name, *told in re.findall(
            r"(\w) is (\S+), where most rows lie between (\S+) and (\S+)\.", sentence
        ):
            (value, low, high), j = numbers_in(" ".join(told)), "abc".index(name)
            k = [feature.name for feature in findings.ranking.features].index(name)
            others = ~findings.ranking.far[:, k] & (np.arange(n) != explanation.row)
            assert value == X[explanation.row, j]
            assert not low <= value <= high
            assert ((low <= X[others, j]) & (X[others, j] <= high)).mean() >= 0.9


def test_a_pair_that_is_no_straight_line_is_not_called_broken():
    level = np.random.default_rng(0).choice([0, 1, 2, 3, 4], 3000, p=[0.45, 0.2, 0.2, 0.143, 0.007])
    table = pd.DataFrame({"level": level, "fee": np.array([0, 10, 20, 30, 12])[level]})
    assert "go together" not in explain(table, trees=20).why(int(level.argmax())).note


def test_a_greatest_value_that_many_share_is_called_high_and_a_year_has_no_separator():
    speeds = [*range(90, 240, 10), *[432] * 8]
    model = ensemble.IsolationForest(contamination=0.5, random_state=0).fit(np.c_[speeds])
    found = explain({"speed": speeds}, model, top=23)
    assert "neither" not in found.why(22).sentence
    found = explain({"year": [1990, 1995, 1992, 1999, 2004, 1991, 1995, 2001, 1859]}, trees=20)
    assert found.why(8).sentence.startswith(
        "year is 1859, where most rows lie between 1990 and 2004"
    )


def test_lengths_of_time_are_quantities_and_an_index_can_hold_the_group_and_the_time():
    table = staff()[["grade"]].assign(wait=pd.to_timedelta(staff().age, "min"))
    table["quarter"] = pd.period_range("1930Q1", periods=400, freq="Q")
    table.loc[7, "wait"] = pd.Timedelta(days=40)
    found = explain(table.set_index(["grade", "quarter"]), within="grade", time="quarter", trees=20)
    assert found.why(7).sentence.startswith("wait is 3,456,000 s")
    assert str(found.episodes[0].start) == "1931-10-01 00:00:00"

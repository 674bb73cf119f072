import numpy as np
import pytest

import iforest
from iforest_lab.findings.summary import Summary
from iforest_lab.tables import sample
from tests.iforest_lab.files import INPUTS, ORDERS, judge, read, upload
from tests.iforest_lab.visits import html, status, visit, words


def table_of(X):
    return read("\n".join(",".join(map(repr, row)) for row in X.tolist()), header="no")


def test_the_orders_stand_out_for_the_right_reasons():
    findings = judge(read(ORDERS), trees=1000)
    ranking = findings.ranking
    X = ranking.seen(slice(None))
    assert ranking.scores == pytest.approx(
        iforest.IsolationForest(1000, random_state=0).fit(X).anomaly_score(X),
        abs=1e-12,
    )
    assert [
        words(findings.sentence(e)) for e in findings.explanations(findings.order.rows[:2])
    ] == [
        "amount is 9,480.50, where most rows lie between 1,020 and 1,510.",
        "minutes is 71.5, where most rows lie between 16 and 27.",
    ]
    assert findings.agreement(16) == "flagged as far out; by score alone, 10 of 10 forests flag it"
    for feature in ranking.features:
        _, low, high, _ = feature.usual_for(0)
        assert ((low <= feature.known) & (feature.known <= high)).mean() >= 0.9


def test_a_waterfall_runs_from_the_typical_row_to_the_row_s_own_depth():
    findings = judge(sample.sample())
    for explanation in findings.explanations(np.arange(0, 250, 25)):
        for shown in explanation.ranked, explanation.ranked[:2]:
            bars = explanation.waterfall(shown)
            assert bars[0].start == explanation.typical_depth
            assert bars[-1].stop == pytest.approx(-np.log2(explanation.score) * iforest.c(250))


def test_a_gap_is_scored_as_the_median_and_noted_and_is_never_the_reason():
    findings = judge(read((INPUTS / "orders-gaps.csv").read_bytes()))
    ranking = findings.ranking
    assert list(findings.order.rows[:2]) == [16, 29]
    assert list(np.flatnonzero(ranking.noted)) == [3, 8, 16, 21, 29, 33]
    assert ranking.seen(slice(None))[3, 0] == np.nanmedian(ranking.features[0].known)
    assert "amount is missing" in findings.note(3)

    # Between two crowds, the median itself is the oddest place to be.
    crowds = np.random.default_rng(0).normal(size=(200, 2)) + np.resize(
        [[30, 0], [-30, 0]], (200, 2)
    )
    findings = judge(table_of(np.vstack([crowds, [np.nan, 0]])))
    explanation = next(findings.explanations(np.array([200])))
    assert explanation.saved[0] > 1
    assert "column 1" not in findings.sentence(explanation)


def test_a_far_value_that_the_trees_miss_is_pointed_out():
    lab = upload(visit("lesson=explain&trees=10"), "t.csv", b"x\n" + b"0\n" * 99_999 + b"1e6\n")
    assert list(np.flatnonzero(lab.lesson.findings.flagged)) == [99_999]
    assert status(lab).startswith("Row 100000 ranks 1 of 100,000. x is 1,000,000")
    lab.handle("set", "far", "list")
    assert lab.lesson.findings.count == 0
    assert "but see the rows that are marked as far out" in words(html(lab))
    lab.handle("set", "listing", "far")
    assert list(lab.lesson.listed) == [99_999]


def test_a_hundredfold_typo_is_always_pointed_out():
    for seed in range(10):
        X = np.random.default_rng(seed).normal(1000, 150, (3000, 6))
        X[seed, seed % 6] *= 100
        assert list(judge(table_of(X), trees=10).ranking.far_rows) == [seed]


def test_ties_stay_together_and_sameness_is_called_nothing():
    findings = judge(read("x\n" + "0\n" * 80 + "1\n" * 20), by="share", share=10)
    assert "20 of 100 rows are flagged (the top 10%). You asked for 10" in words(
        Summary(findings).flagged
    )
    assert set(findings.order.ranks) == {1, 21}
    assert "Nothing stands out" in Summary(judge(read("x,y\n" + "3,4\n" * 50))).flagged


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e17, 1e307])
def test_extreme_scales_are_told_and_drawn(scale):
    X = np.c_[np.r_[np.linspace(-1, 1, 30), 17] * scale, np.resize([1, 5, 9], 31)]
    text = "\n".join(f"{a!r},{b}" for a, b in X.tolist())
    lab = upload(visit("lesson=explain&trees=100"), "t.csv", text.encode())
    assert status(lab).startswith("Row 31 ranks 1 of 31. column 1 is ")
    for tab in "columns", "replay":
        lab.handle("set", "tab", tab)
        assert "nan" not in html(lab).lower().replace("finan", "")


@pytest.mark.parametrize("header", ["rownames", ""])
def test_a_name_is_preferred_to_r_s_numbering(header):
    lines = [f"{i + 1},{name},{i * i % 17}" for i, name in enumerate("ABCDEFGHIJKL")]
    assert judge(read("\n".join([f"{header},animal,mass", *lines]))).names[2] == "C"


def test_a_rare_yes_is_not_put_down_to_another_column():
    random = np.random.default_rng(0)
    X = np.c_[random.random(500) < 0.07, random.normal(size=(500, 2)).round(2)]
    findings = judge(table_of(X))
    reasons = map(findings.reason, findings.explanations(np.flatnonzero(X[:, 0])))
    told = [words(reason) for reason in reasons if words(reason).startswith("column 1 is 1")]
    assert len(told) > 10
    assert not [reason for reason in told if "most rows with" in reason]

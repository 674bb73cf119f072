import numpy as np
import pytest

import iforest
from iforest_lab.tables import sample
from tests.lab.visits import html, settle, status, visit, words
from tests.tables.helpers import INPUTS, ORDERS, judge, read, upload


def table_of(X):
    return read("\n".join(",".join(map(repr, row)) for row in X.tolist()), header="no")


def test_the_orders_stand_out_for_the_right_reasons():
    verdict = judge(read(ORDERS), trees=1000)
    found = verdict.found
    assert found.scores == pytest.approx(
        iforest.IsolationForest(1000, random_state=0).fit(found.X).anomaly_score(found.X), abs=1e-12
    )
    assert [words(account.sentence) for account in verdict.accounts(found.order[:2])] == [
        "amount is 9,480.50, where most rows lie between 1,020 and 1,540.",
        "minutes is 71.5, where most rows lie between 16 and 27.",
    ]
    assert verdict.sureness(16) == "flagged by 10 of 10 forests"
    for feature in found.features:
        low, high = feature.usual
        assert ((low <= feature.known) & (feature.known <= high)).mean() >= 0.9


def test_a_waterfall_runs_from_the_typical_row_to_the_row_s_own_depth():
    verdict = judge(sample.sample())
    for account in verdict.accounts(np.arange(0, 250, 25)):
        for shown in account.ranked, account.ranked[:2]:
            bars = account.waterfall(shown)
            assert bars[0].start == account.typical_depth
            assert bars[-1].stop == pytest.approx(-np.log2(account.score) * iforest.c(250))


def test_a_gap_is_scored_as_the_median_and_noted_and_is_never_the_reason():
    verdict = judge(read((INPUTS / "orders-gaps.csv").read_bytes()))
    found = verdict.found
    assert list(found.order[:2]) == [16, 29]
    assert list(np.flatnonzero(found.noted)) == [3, 8, 16, 21, 29, 33]
    assert found.X[3, 0] == np.nanmedian(found.features[0].known)
    assert "amount is missing" in verdict.note(3)

    # Between two crowds, the median itself is the oddest place to be.
    crowds = np.random.default_rng(0).normal(size=(200, 2)) + np.resize(
        [[30, 0], [-30, 0]], (200, 2)
    )
    verdict = judge(table_of(np.vstack([crowds, [np.nan, 0]])))
    account = next(verdict.accounts(np.array([200])))
    assert account.saved[0] > 1
    assert "column 1" not in account.sentence


def test_a_far_value_that_the_trees_miss_is_pointed_out():
    lab = upload(visit("lesson=explain&trees=10"), "t.csv", b"x\n" + b"0\n" * 99_999 + b"1e6\n")
    assert lab.lesson.verdict.count == 0
    assert "1 row has a far-out value: Row 100000" in words(html(lab))
    assert "but see the values that lie far outside" in words(html(lab))


def test_a_hundredfold_typo_is_always_pointed_out():
    for seed in range(10):
        X = np.random.default_rng(seed).normal(1000, 150, (3000, 6))
        X[seed, seed % 6] *= 100
        assert list(judge(table_of(X), trees=10).found.far_rows) == [seed]


def test_ties_stay_together_and_sameness_is_called_nothing():
    verdict = judge(read("x\n" + "0\n" * 80 + "1\n" * 20), "share", 10)
    assert "20 of 100 rows are flagged (the top 10%). You asked for 10" in words(verdict.summary)
    assert set(verdict.found.ranks) == {1, 21}
    assert "Nothing stands out" in judge(read("x,y\n" + "3,4\n" * 50)).summary


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e17, 1e307])
def test_extreme_scales_are_told_and_drawn(scale):
    X = np.c_[np.r_[np.linspace(-1, 1, 30), 17] * scale, np.resize([1, 5, 9], 31)]
    text = "\n".join(f"{a!r},{b}" for a, b in X.tolist())
    lab = upload(visit("lesson=explain&trees=100"), "t.csv", text.encode())
    assert status(lab).startswith("Row 31 ranks 1 of 31. column 1 is ")
    for tab in "columns", "replay":
        lab.handle("set", "tab", tab)
        assert "nan" not in html(lab).lower().replace("finan", "")


def test_the_line_never_refits_and_an_edit_never_changes_the_table():
    lab = visit("lesson=explain")
    found = lab.lesson.found
    for setting in ("by", "top"), ("top", "3"), ("row", str(sample.SLOW + 1)):
        lab.handle("set", *setting)
    lab.handle("edit", 7, "25")
    assert lab.lesson.found is found
    assert lab.lesson.verdict.count == 3
    assert found.X[sample.SLOW, -1] == 148
    edited = np.r_[found.X[sample.SLOW, :-1], 25]
    assert lab.lesson.shown.score == pytest.approx(found.forest.anomaly_score(edited)[0])
    others = np.delete(found.scores, sample.SLOW)
    assert lab.lesson.shown.rank == 1 + (others > lab.lesson.shown.score).sum()


@pytest.mark.parametrize("seed", range(4))
def test_the_things_to_try_show_what_they_promise(seed):
    lab = visit(f"lesson=explain&seed={seed}")
    lab.handle("try_typo")
    assert lab.lesson.account.rank <= 10 < 30 < lab.lesson.shown.rank
    lab.handle("try_mismatch")
    assert lab.lesson.account.rank <= 10
    assert not lab.lesson.found.far[sample.MISMATCH].any()
    lab.handle("try_category")
    assert "depot is “Airport”, as in no other" in status(settle(lab))


def test_a_refused_file_leaves_the_table_and_an_option_settles_a_doubt():
    lab = upload(visit("lesson=explain"), "orders.csv", ORDERS.encode())
    before = status(lab)
    for data in b"", b"\0\1\2", b"x;y\n1.234;1\n2.000;9\n":
        assert len(upload(lab, "bad.csv", data).notices) == 1
        assert status(lab) == before
    lab.handle("set", "decimal", "comma")
    assert settle(lab).lesson.found.X[0, 0] == 1234

    lab.handle("begin_upload", "huge.csv", 201_000_000)
    assert [notice.key for notice in lab.notices] == ["file.too_many.megabytes"]
    assert lab.lesson.upload is None


@pytest.mark.parametrize(("token", "notice"), [("guess", "bad_token"), ("uploaded", "gone")])
def test_a_link_alone_reaches_no_one_s_table(token, notice):
    lab = visit(f"lesson=explain&table={token}&row=9")
    assert [n.key for n in lab.notices] == [f"explain.{notice}"]
    assert lab.lesson.data is sample.sample()


def test_going_back_or_resetting_keeps_an_upload():
    lab = upload(visit("lesson=explain"), "orders.csv", ORDERS.encode())
    before = status(lab)
    for action in ("open", "?v=1&lesson=explain&table=uploaded"), ("open", "?lesson=explain"):
        lab.handle("visit", "cuts")
        lab.handle(*action)
        assert (status(lab), lab.notices) == (before, [])
    lab.handle("reset")
    assert status(settle(lab)) == before


def test_comments_are_listed_not_scored():
    table = read("x,y\n1,2\n# moved house\n3,9\n5,4\n")
    assert (len(table), table.set_aside) == (3, ["# moved house"])

"""Peers, time and known cases."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from iforest_lab import explain
from tests.iforest_lab.findings.made_up import machine, staff
from tests.iforest_lab.findings.test_reference import numbers_in


@pytest.mark.parametrize("with_reference", [False, True])
def test_a_value_that_is_normal_for_another_group_ranks_first_within_its_own(with_reference):
    table = staff()
    row = table.index[table.grade == "junior"][0]
    table.loc[row, "pay"] = 71_000
    assert explain(table, trees=100).ranks[row] > 20
    found = explain(
        table, None, staff(seed=1) if with_reference else None, within="grade", trees=100
    )
    assert (found.ranks[row], found.flagged[row]) == (1, True)
    sentence = found.why(row).sentence
    assert "rows with grade “junior” lie between" in sentence
    assert numbers_in(sentence) == pytest.approx([71_000, 34_600, 45_400], abs=1000)


def test_small_groups_are_compared_with_all_rows_and_many_groups_are_no_burden():
    random = np.random.default_rng(0)
    vendor = np.r_[np.arange(5000), np.repeat(np.arange(5000, 5100), 30)]
    amount = (random.lognormal(5, 1, 5100)[vendor] * random.uniform(0.9, 1.1, len(vendor))).round(2)
    amount[[0, -1]] = 9e6, amount[-1] * 10
    found = explain(pd.DataFrame({"vendor": vendor, "amount": amount}), within="vendor", trees=50)
    assert "5,000 rows are in groups of fewer than 8" in found.summary
    assert found.flagged[[0, -1]].all()
    assert "where most rows lie between" in found.why(0).sentence
    assert "where most rows with vendor “5099” lie between" in found.why(-1).sentence


def timed(form="%Y-%m-%d %H:%M:%S", step="min"):
    table = machine(600, 1, faulty=slice(100, 260))
    table.loc[400:429, "heat"] += 9
    return table.assign(at=pd.date_range("2026-01-02 08:00", periods=600, freq=step).strftime(form))


@pytest.mark.parametrize(
    ("form", "step"),
    [
        ("%Y-%m-%dT%H:%M:%S+00:00", "min"),
        ("%d.%m.%Y %H:%M", "min"),
        ("%m/%d/%Y %I:%M %p", "h"),
        ("%d/%m/%y", "D"),
        ("%d %B %Y", "D"),
        ("%Y%m%d", "D"),
    ],
)
def test_neighbouring_flags_are_episodes_however_the_time_is_written_or_sorted(form, step):
    table = timed(form, step).sample(frac=1, random_state=0)
    found = explain(table, reference=machine(500, 0), time="at", trees=100)
    long = [episode for episode in found.episodes if len(episode.rows) > 10]
    assert [episode.column for episode in long] == ["shake", "heat"]
    assert list(table.index[long[0].rows]) == list(range(100, 260))
    start, end = (datetime.strptime(table.loc[row, "at"], form) for row in (100, 259))
    assert (long[0].start, long[0].end) == (start, end)
    assert sorted(np.concatenate([e.rows for e in found.episodes])) == list(
        np.flatnonzero(found.flagged)
    )


def test_a_long_pause_or_another_group_ends_an_episode():
    table, healthy = timed(), machine(500, 0)
    table.loc[180:, "at"] = table.loc[180:, "at"].str.replace("01-02", "03-02")
    found = explain(table, reference=healthy, time="at", trees=50)
    assert [len(e.rows) for e in found.episodes if e.column == "shake"][-2:] == [80, 80]
    table, healthy = (t.assign(pump=np.resize(["a", "b"], len(t))) for t in (timed(), healthy))
    found = explain(table, reference=healthy, time="at", within="pump", trees=50)
    assert [set(table.pump[e.rows]) for e in found.episodes if len(e.rows) >= 80] == [{"a"}, {"b"}]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2026", "03/01/2026", "02/03/2026"], "day or the month"),
        (["2026-01-01", "soon", ""], "“soon”"),
    ],
)
def test_times_that_cannot_be_read_are_named(cells, cause):
    with pytest.raises(ValueError, match=cause):
        explain(pd.DataFrame({"at": cells, "x": [1, 5, 9]}), time="at")


@pytest.mark.parametrize(
    ("normal", "case"), [(0, 1), (False, True), ("No", "Yes"), (1, -1), ("ok", "leak")]
)
def test_known_cases_are_counted_and_blanks_are_left_out(normal, case):
    random = np.random.default_rng(0)
    table = machine(500, 0)
    table.loc[:39, ["heat", "flow"]] += 0.9
    truth, known = np.arange(500) < 40, random.random(500) > 0.1
    table["mark"] = [
        (case if t else normal) if k else None for t, k in zip(truth, known, strict=True)
    ]
    found = explain(table, label="mark", trees=100, top=25)
    assert "mark" not in found.columns
    k = (truth & known).sum()
    top = truth[known][np.argsort(found.ranks[known])[:k]].sum()
    assert (
        f"include {(found.flagged & truth & known).sum()} of them, and the top {k} include {top}."
        in found.summary
    )
    assert f"The AUC is {roc_auc_score(truth[known], -found.ranks[known]):.3f}" in found.summary
    assert f"left out of this: {(~known).sum()}." in found.summary


def test_a_column_that_is_no_label_is_refused():
    with pytest.raises(ValueError, match="grade cannot tell the known cases"):
        explain(staff(), label="grade")

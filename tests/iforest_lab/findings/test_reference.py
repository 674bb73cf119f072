"""Rows are compared with what the forest learned from."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble

from iforest_lab import explain
from tests.iforest_lab.findings.made_up import machine, staff

HEALTHY, LATER = machine(400, 0), machine(300, 1, faulty=slice(100, 260))


def numbers_in(sentence):
    return [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", sentence)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("given", ["reference", "model", "both"])
def test_a_fault_that_most_rows_share_is_flagged_and_named(given, seed):
    model = ensemble.IsolationForest(random_state=seed).fit(HEALTHY)
    found = explain(
        LATER,
        None if given == "reference" else model,
        None if given == "model" else HEALTHY,
        seed=seed,
        trees=100,
    )
    assert found.flagged[100:260].all()
    assert set(np.argsort(found.ranks)[:160]) == set(range(100, 260))
    for why in map(found.why, range(100, 260, 16)):
        assert why.column == "shake"
        assert "The trees cannot see how far" in why.sentence
        ends = HEALTHY["shake"].min(), HEALTHY["shake"].max()
        assert numbers_in(why.sentence)[1:] == pytest.approx(ends, abs=0.001)
    assert ("its own cuts" if given == "model" else "400 reference rows") in found.summary


def test_the_line_is_a_stated_share_of_the_reference():
    reference = machine(2000, 0)
    found = explain(reference, reference=reference, trees=100)
    assert 15 <= found.flagged.sum() <= 20
    assert f"{found.flagged.sum()} of the 2,000 reference rows score this high" in found.summary
    assert explain(machine(3000, 5), reference=reference, trees=100).flagged.mean() < 0.02


ONE_ROW = {
    "frame": lambda rows: rows,
    "array": lambda rows: rows.to_numpy(),
    "series": lambda rows: rows.iloc[0],
    "dict": lambda rows: rows.iloc[0].to_dict(),
    "list": lambda rows: list(rows.iloc[0]),
}


@pytest.mark.parametrize("form", ONE_ROW.values(), ids=ONE_ROW)
@pytest.mark.parametrize("row", [0, 100])
def test_one_new_row_is_explained_as_it_is_among_others(form, row):
    model = ensemble.IsolationForest(random_state=0).fit(HEALTHY)
    for given in {"model": model}, {"reference": HEALTHY, "trees": 100}:
        alone, among = explain(form(LATER[row : row + 1]), **given), explain(LATER, **given)
        assert alone.scores == pytest.approx(among.scores[row])
        assert alone.flagged == among.flagged[row]
        assert alone.why(0).contributions == pytest.approx(among.why(row).contributions)
    with pytest.raises(ValueError, match="at least 2 rows, unless there is a reference"):
        explain(LATER[:1])


def test_columns_are_matched_by_name_and_any_that_do_not_match_are_told():
    table = (
        LATER[["volts", "heat", "shake"]].rename(columns={"heat": "HEAT"}).assign(extra=LATER.amps)
    )
    found = explain(table, reference=HEALTHY, trees=50)
    assert found.columns == ["volts", "HEAT", "shake"]
    assert (
        "lacks these columns of the reference, so they are not scored: flow, amps" in found.summary
    )
    with pytest.raises(ValueError, match="no column “extra”"):
        explain(table, reference=HEALTHY, include="extra")
    with pytest.raises(ValueError, match="none of the reference’s columns"):
        explain(staff(), reference=HEALTHY)


def test_a_change_in_what_never_changed_and_a_new_category_are_flagged():
    healthy = HEALTHY.assign(valve=0, shift=np.resize(["day", "night"], 400))
    later = pd.concat([healthy[:30]], ignore_index=True)
    later.loc[3, "valve"], later.loc[7, "shift"] = 1, "weekend"
    found = explain(later, reference=healthy, include="shift", trees=50)
    assert found.flagged[[3, 7]].all()
    assert found.why(3).sentence.startswith("valve is 1, where all the reference rows have 0.")
    assert found.why(7).sentence.startswith("shift is “weekend”, as in none of the 400 reference")

"""`explain`, and that every way in gives the same."""

import re
import shlex
import subprocess
import sys
from html import unescape
from pathlib import Path

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from iforest_lab import explain
from iforest_lab.cli import main
from tests.iforest_lab.files import download, rows_of, upload
from tests.iforest_lab.findings.made_up import machine, staff
from tests.iforest_lab.findings.test_questions import timed
from tests.iforest_lab.visits import settle, visit, words


@pytest.mark.parametrize("form", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_a_frame_comes_back_as_the_same_kind_with_its_results(form):
    table = staff(60).rename(columns={"grade": "rank"})
    table.loc[4, "pay"] *= 100
    found = explain(form(table), trees=50)
    result = found.to_frame()
    assert type(result) is type(form(table))
    columns = nw.from_native(result).to_dict(as_series=False)
    assert columns["rank (2)"] == list(table["rank"])
    assert columns["anomaly_score"] == list(found.scores)
    assert columns["flagged"] == list(found.flagged)
    assert (columns["rank"][4], columns["main_column"][4]) == (1, "pay")
    assert found.why(4).sentence.startswith(columns["reason"][4])


def test_a_pandas_index_is_kept_and_rows_are_counted_by_position():
    table = staff(60).set_axis([f"person {i}" for i in range(60)])[::-1]
    found = explain(table, trees=20)
    assert found.to_frame()[list(table)].equals(table)
    assert list(found.to_frame().anomaly_score) == list(found.scores)
    assert (found.why(0).name, found.why(-1).name) == ("person 59", "person 0")
    with pytest.raises(IndexError, match="60 rows"):
        found.why(60)


def test_contributions_are_the_cuts_saved():
    found = explain(staff(), trees=50)
    first, second = found.why(0), found.why(1)
    saved = sum(first.contributions.values()) - sum(second.contributions.values())
    assert saved == pytest.approx(np.log2(first.score / second.score) * 10.2487, abs=1e-3)


def test_it_needs_no_browser_and_draws_itself_with_no_script():
    code = (
        "import sys, iforest_lab; print(iforest_lab.explain([1, 2, 3, 2, 99])._repr_html_());"
        "assert not {'bokeh', 'panel'} & set(sys.modules)"
    )
    page = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "<svg" in page
    assert "<script" not in page
    assert "1 of 5 rows is flagged" in words(page)


def test_python_the_commands_the_lesson_and_the_lab_file_agree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = timed().assign(pump=np.resize(["a", "b"], 600), fault=np.arange(600) // 100 == 1)
    table.to_csv("later.csv", index=False)
    machine(500, 0).assign(pump=np.resize(["a", "b"], 500)).to_csv("healthy.csv", index=False)
    uses = {"within": "pump", "time": "at", "label": "fault"}
    found = explain("later.csv", None, "healthy.csv", **uses, roles={"volts": "log"}, trees=50)
    found.report("python.html")
    found.save("work.iflab")
    report = Path("python.html").read_bytes()

    command = shlex.split(unescape(re.search("<code>(iforest-lab .*?)</code>", report.decode())[1]))
    assert main(command[1:]) == main(["report", "work.iflab", "-o", "saved.html"]) == 0
    assert Path("report.html").read_bytes() == Path("saved.html").read_bytes() == report

    lab = upload(visit("lesson=explain&trees=50"), "later.csv", Path("later.csv").read_bytes())
    upload(lab, "healthy.csv", Path("healthy.csv").read_bytes(), "reference")
    for use, name in uses.items():
        lab.handle("set", use, str(list(table).index(name) + 1))
    lab.handle("give_role", 3, "log")
    assert download(settle(lab), "report") == report
    episodes = [int(row["episode"] or 0) for row in rows_of(download(lab, "csv"))]
    assert episodes == list(found.to_frame().episode)
    assert max(episodes) == len(found.episodes)

    assert main(["score", "later.csv", "--reference", "healthy.csv", "-o", "healthy.csv"]) == 1
    for path in "later.csv", "healthy.csv":
        with pytest.raises(ValueError, match="overwrite the input"):
            found.report(path)

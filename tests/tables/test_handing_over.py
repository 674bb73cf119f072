"""The report, the scored CSV, the saved lab file, the commands and `show`."""

import hashlib
import io
import re
import shlex
import zipfile
from html import unescape
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import ensemble

from iforest.steps import finish
from iforest_lab import commands
from iforest_lab.cli import main
from iforest_lab.tables import shelf
from iforest_lab.tables.frames import source_of
from iforest_lab.tables.table import read_table
from tests.lab.visits import html, settle, status, visit
from tests.tables.helpers import INPUTS, ORDERS, download, rows_of, upload

SAVED = Path(__file__).parent / "saved"


def opened(name):
    return upload(visit("lesson=explain"), name, (INPUTS / name).read_bytes())


def shown(table, model):
    return visit(urlencode(shelf.put(finish(read_table(source_of(table, model))))))


def test_the_commands_give_what_the_lesson_gives(tmp_path, capsysbinary):
    lab, path = opened("orders-gaps.csv"), str(INPUTS / "orders-gaps.csv")
    for command, kind in ("score", "csv"), ("report", "report"):
        assert main([command, path, "-o", str(tmp_path / kind)]) == 0
        assert (tmp_path / kind).read_bytes() == download(lab, kind)
    assert capsysbinary.readouterr().out == b""

    main(["score", path])
    out, notes = capsysbinary.readouterr()
    rows = rows_of(out)
    assert [row["order_id"] for row in rows] == [str(5001 + i) for i in range(40)]
    assert [row["order_id"] for row in rows if row["reason"]] == ["5017", "5030"]
    assert rows[16]["rank"] == "1"
    assert "“inf”" in rows[33]["note"]
    assert b"Left out: order_id (identifier)" in notes


def test_the_report_s_own_command_repeats_it(tmp_path, monkeypatch):
    lab = opened("orders.csv")
    for action in ("set", "seed", "7"), ("set", "by", "top"), ("toggle", 2), ("toggle", 4):
        lab.handle(*action)
        settle(lab)
    report = download(lab, "report").decode()
    assert hashlib.sha256((INPUTS / "orders.csv").read_bytes()).hexdigest() in report
    command = shlex.split(unescape(re.search("<code>(iforest-lab .*?)</code>", report)[1]))
    monkeypatch.chdir(tmp_path)
    Path("orders.csv").write_bytes((INPUTS / "orders.csv").read_bytes())
    assert main(command[1:]) == 0
    assert Path("report.html").read_bytes().decode() == report


def test_a_report_on_twenty_rows_is_small_and_needs_nothing_else():
    report = download(visit("lesson=explain&by=top&top=20"), "report").decode()
    assert report.count("<article") == 20
    assert len(report.encode()) < 500_000
    assert not re.search(r"<script|src=|https?:|url\(", report)


def test_markup_and_formulas_stay_text():
    lab = opened("orders-markup.csv")
    lab.handle("set", "names", "3")
    for page in html(lab), download(lab, "report").decode():
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page
        assert "<b>amount</b>" not in page
    assert rows_of(download(lab, "csv"))[29]["branch"] == "'=1+1"

    text = "=a,who\n-5,@x\n-4,-2+3\n-4.5,+cmd\n-4.2,-\n" + "-4.1,y\n" * 9 + "900,z\n"
    rows = rows_of(download(upload(lab, "t.csv", text.encode()), "csv"))
    assert [row["who"] for row in rows[:4]] == ["'@x", "'-2+3", "'+cmd", "-"]
    assert rows[0]["'=a"] == "-5"
    assert rows[-1]["reason"].startswith("'=a is 900")


def test_the_csv_opens_in_the_excel_that_the_table_came_from_and_can_be_scored_again():
    lab = opened("orders-german-excel.csv")
    data, before = download(lab, "csv"), status(lab)
    assert data.startswith(b"\xef\xbb\xbf")
    row = rows_of(data, delimiter=";")[16]
    assert (row["branch"], row["amount"], row["anomaly_score"][:4]) == ("Köln", "9.480,50", "0,74")
    assert status(upload(lab, "scored.csv", data)) == before


def test_an_output_never_replaces_the_input_and_a_failure_leaves_nothing(
    tmp_path, monkeypatch, capsys
):
    table, alias, out = tmp_path / "t.csv", tmp_path / "alias.csv", tmp_path / "out.csv"
    table.write_text(ORDERS, encoding="utf-8")
    alias.hardlink_to(table)
    out.write_text("earlier")
    assert main(["score", str(table), "-o", str(alias)]) == 1
    assert "would overwrite the input" in capsys.readouterr().err

    def fail_midway(verdict, write, for_excel):
        write(b"half")
        yield 0.5
        raise OSError("the disk is full")

    monkeypatch.setattr(commands, "write_csv", fail_midway)
    assert main(["score", str(table), "-o", str(out)]) == 1
    assert (table.read_text(encoding="utf-8"), out.read_text()) == (ORDERS, "earlier")
    assert set(tmp_path.iterdir()) == {table, alias, out}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--exclude", "price"], "no column “price”"),
        (["--seed", "-1"], "--seed must lie between 0 and 999999"),
        (["--score", "nan"], "--score must lie between"),
        (["-o", "nowhere/out.csv"], "does not exist"),
    ],
)
def test_bad_options_are_named(options, cause, capsys):
    assert main(["score", str(INPUTS / "orders.csv"), *options]) == 1
    assert cause in capsys.readouterr().err


def test_a_saved_lab_file_reopens_whole():
    lab = opened("orders-german-excel.csv")
    for action in ("toggle", 2), ("set", "by", "share"), ("choose", 29), ("edit", 5, "30"):
        lab.handle(*action)
        settle(lab)
    again = upload(visit("lesson=explain&seed=5"), "work.iflab", download(lab, "lab"))
    assert html(again) == html(lab)
    assert download(again, "report") == download(lab, "report")


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("v1.iflab", ["5030 ranks 2 of 40", "from 0.69 to 0.44"]),
        ("v1-model.iflab", ["Row 17 ranks 1"]),
    ],
)
def test_a_lab_file_of_any_version_still_opens(name, facts):
    lab = upload(visit("lesson=explain"), name, (SAVED / name).read_bytes())
    assert lab.notices == []
    assert all(fact in status(lab) for fact in facts), status(lab)


@given(st.data())
def test_a_damaged_lab_file_opens_or_is_refused_and_loses_nothing(data):
    with zipfile.ZipFile(SAVED / "v1-model.iflab") as archive:
        parts = {name: bytearray(archive.read(name)) for name in archive.namelist()}
    part = parts[data.draw(st.sampled_from(sorted(parts)))]
    at = data.draw(st.integers(0, len(part) - 1))
    part[at : at + data.draw(st.integers(0, 8))] = data.draw(
        st.sampled_from([b"", b"9", b"\xff" * 8])
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    lab = visit("lesson=explain&trees=10&row=3")
    before = status(lab)
    upload(lab, "work.iflab", file.getvalue())
    assert status(lab) == before if lab.notices else " ranks " in status(lab)


def test_a_data_frame_is_scored_by_the_user_s_own_model_and_saved_with_it():
    table = pd.read_csv(INPUTS / "orders.csv", index_col="order_id")
    model = ensemble.IsolationForest(random_state=1).fit(table[["minutes", "amount"]])
    lab = shown(table, model)
    expected = -model.score_samples(table[["minutes", "amount"]])
    assert lab.lesson.found.scores == pytest.approx(expected, abs=1e-9)
    assert lab.lesson.verdict.name(16) == "5017"
    again = upload(visit("lesson=explain"), "work.iflab", download(lab, "lab"))
    assert again.lesson.found.scores == pytest.approx(expected, abs=1e-9)
    with pytest.raises(ValueError, match="lacks the model's columns 'amount'"):
        source_of(table.drop(columns="amount"), model)


def test_an_array_arrives_exactly_with_every_row():
    X = np.random.default_rng(0).normal(size=(30, 2)).astype(np.float32)
    X[[0, -1]] = np.nan
    found = shown(X, None).lesson.found
    np.testing.assert_array_equal(np.transpose([feature.known for feature in found.features]), X)

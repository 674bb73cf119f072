import hashlib
import re
import shlex
import subprocess
import sys
from html import unescape
from importlib.metadata import version
from pathlib import Path

import pytest

from iforest_lab.cli import main, tables
from tests.iforest_lab.files import INPUTS, ORDERS, download, opened, rows_of
from tests.iforest_lab.visits import settle


@pytest.mark.parametrize(
    ("option", "shown"), [("--help", "serve"), ("--version", version("iforest-lab"))]
)
def test_help_and_version(option, shown, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([option])
    assert shown in capsys.readouterr().out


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
    assert b"Left out: order_id (code)" in notes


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


def test_an_output_never_replaces_the_input_and_a_failure_leaves_nothing(
    tmp_path, monkeypatch, capsys
):
    table, alias, out = tmp_path / "t.csv", tmp_path / "alias.csv", tmp_path / "out.csv"
    table.write_text(ORDERS, encoding="utf-8")
    alias.hardlink_to(table)
    out.write_text("earlier")
    assert main(["score", str(table), "-o", str(alias)]) == 1
    assert "would overwrite the input" in capsys.readouterr().err

    def fail_midway(findings, write, for_excel):
        write(b"half")
        yield 0.5
        raise OSError("the disk is full")

    monkeypatch.setattr(tables, "write_csv", fail_midway)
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


@pytest.mark.parametrize("command", ["score", "report"])
def test_the_commands_load_no_part_of_the_browser_lab(command, tmp_path):
    code = (
        "import sys; from iforest_lab.cli import main; main(sys.argv[1:]);"
        "print({'bokeh', 'panel', 'param', 'iforest'} & set(sys.modules))"
    )
    arguments = command, INPUTS / "orders.csv", "-o", tmp_path / "out"
    assert subprocess.check_output([sys.executable, "-c", code, *arguments]) == b"{'iforest'}\n"
    assert b"9,480.50" in (tmp_path / "out").read_bytes()


def test_a_terminal_is_shown_progress_and_a_file_is_not(tmp_path, monkeypatch, capsys):
    for is_terminal in False, True:
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        main(["score", str(INPUTS / "orders.csv"), "-o", str(tmp_path / "out")])
        assert ("Scoring…" in capsys.readouterr().err) == is_terminal

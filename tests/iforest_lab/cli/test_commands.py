import hashlib
import os
import re
import shlex
import subprocess
import sys
from html import unescape
from importlib.metadata import version
from pathlib import Path

import pytest

from iforest_lab import explain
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

    def fail_midway(findings, write, *_):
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


def run(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "iforest_lab", *map(str, arguments)], **options)


def test_the_output_is_written_although_no_one_reads_the_notes(tmp_path):
    with run(
        "score", INPUTS / "orders.csv", "-o", tmp_path / "out", stderr=subprocess.PIPE
    ) as scoring:
        scoring.stderr.close()
    assert (scoring.returncode, len(rows_of((tmp_path / "out").read_bytes()))) == (0, 40)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_being_stopped_leaves_no_copy_of_the_data(tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "x\n" + "".join(f"{i * i % 9973}\n" for i in range(99_999))
    )
    with run("score", table, "-o", tmp_path / "out", stderr=subprocess.PIPE) as scoring:
        scoring.stderr.readline()
        assert len(list(tmp_path.iterdir())) == 2
        scoring.terminate()
    assert (scoring.returncode, list(tmp_path.iterdir())) == (143, [table])


def test_what_is_read_only_is_named_and_left_alone(tmp_path, capsys, monkeypatch):
    (out := tmp_path / "out.csv").write_text("earlier")
    out.chmod(0o444)
    assert main(["score", str(INPUTS / "orders.csv"), "-o", str(out)]) == 1
    assert (f"{out} is read-only" in capsys.readouterr().err, out.read_text()) == (True, "earlier")

    def refuse(path, *_):  # An administrator, as in CI, can write in any folder.
        raise PermissionError(13, "Permission denied", path)

    monkeypatch.setattr(os, "mkdir", refuse)
    assert main(["score", str(INPUTS / "orders.csv"), "-o", str(tmp_path / "new.csv")]) == 1
    assert capsys.readouterr().err.endswith(f"in the folder {tmp_path}: Permission denied.\n")


@pytest.mark.parametrize("name", ["-x.csv", "two  spaces.csv"])
def test_the_report_s_command_repeats_a_mended_reading_of_an_awkward_name(
    name, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text("Orders\n" + ORDERS, encoding="utf-8")
    mending = (
        "--header-line 2 --skip-line 19 --missing 7 --missing -1 --missing-codes no --trees 20"
    )
    assert main(["report", f"./{name}", "-o", "first.html", *mending.split()]) == 0
    report = Path("first.html").read_text(encoding="utf-8")
    assert "of 39 rows" in report
    assert main(shlex.split(unescape(re.search("<code>iforest-lab (.*?)</code>", report)[1]))) == 0
    assert Path("report.html").read_text(encoding="utf-8") == report


def test_a_frame_s_report_names_no_file(tmp_path):
    explain({"x": [1, 2, 3, 99]}, trees=10).report(tmp_path / "report.html")
    assert not re.search(r"\.csv|<code>iforest-lab", (tmp_path / "report.html").read_text("utf-8"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
@pytest.mark.parametrize("command", ["score", "report"])
def test_a_file_name_need_not_be_unicode(command, tmp_path):
    (path := tmp_path / os.fsdecode(b"K\xf6ln.csv")).write_text(ORDERS, encoding="utf-8")
    assert main([command, str(path), "-o", str(tmp_path / "out"), "--trees", "10"]) == 0


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_gets_one_sentence_and_no_warning(data, tmp_path):
    (tmp_path / "empty.csv").write_bytes(data)
    command = [sys.executable, "-m", "iforest_lab", "score", tmp_path / "empty.csv"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stderr == "iforest-lab: The file is empty.\n"

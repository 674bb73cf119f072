"""The command `exercises`, and what every command says of a path that will not do."""

import errno
import os
import re
import shutil
from pathlib import Path

import pytest

from iforest_lab.cli import exercises, main
from iforest_lab.cli.paths import in_plain_words
from iforest_lab.homework.sheet import Sheet
from tests.iforest_lab.files import INPUTS

ORDERS = str(INPUTS / "orders.csv")
WRITERS = {
    "site": ["site"],
    "exercises": ["exercises", "--students", "1"],
    "score": ["score", ORDERS, "-o"],
    "report": ["report", ORDERS, "-o"],
}


def write(folder, students, *options):
    return main(["exercises", str(folder), "--students", str(students), *options])


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}


def test_the_key_s_seed_writes_the_same_sheets_for_a_larger_class(tmp_path, capsys):
    first, second = tmp_path / "new" / "first", tmp_path / "second"
    assert write(first, 1) == 0
    assert re.search("Wrote 1 sheet in .*add --address", capsys.readouterr().out, re.DOTALL)
    seed = re.search(r"--seed (\d+)", contents(first)["key.html"])[1]
    assert write(second, 2, "--seed", seed) == 0
    one, two = "sheets/sheet-001.html", "sheets/sheet-002.html"
    assert contents(second).keys() == {"key.html", "all-sheets.html", one, two}
    assert contents(first)[one] == contents(second)[one] != contents(second)[two]
    assert 'class="segno"' not in contents(first)[one]  # No phone can reach 127.0.0.1.


def test_links_lead_to_the_address_in_the_language_and_other_files_stay(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    address = "https://example.org/lab?lesson=cuts"
    assert write(tmp_path, 1, "--seed", "0", "--lang", "ar", "--address", address) == 0
    page = contents(tmp_path)["sheets/sheet-001.html"]
    assert len(re.findall(r'href="https://example.org/lab/\?v=[^"?]*lang=ar"', page)) == 4
    assert page.count('class="segno"') == 4
    assert contents(tmp_path)["notes.txt"] == "mine"


@pytest.mark.parametrize("name", ["key.html", "all-sheets.html", "sheets/sheet-007.html"])
def test_earlier_files_are_neither_replaced_nor_mixed_in(tmp_path, name, capsys):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("earlier")
    assert write(tmp_path, 1) == 1
    assert "already exists, so nothing was written" in capsys.readouterr().err
    assert contents(tmp_path) == {name: "earlier"}


def test_a_file_that_appears_meanwhile_is_kept_and_no_half_set_is_left(tmp_path, monkeypatch):
    def draw(seed, number, real=Sheet.draw):
        (tmp_path / "key.html").write_text("meanwhile")
        return real(seed, number)

    monkeypatch.setattr(Sheet, "draw", draw)
    assert write(tmp_path, 1, "--seed", "0") == 1
    assert [file.read_text() for file in tmp_path.iterdir()] == ["meanwhile"]


def test_a_full_disk_leaves_nothing(tmp_path, monkeypatch, capsys):
    def pages(*_):
        yield Path("sheets/sheet-001.html"), "the first"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(exercises, "pages", pages)
    assert write(tmp_path / "week" / "one", 1, "--seed", "0") == 1
    assert "could not finish: the disk is full." in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("option", "value", "said"),
    [
        *(("--students", n, "from 1 to 999") for n in ("0", "-3", "2.5", "ten", "1000", "")),
        *(("--seed", n, "from 0 to 4294967295") for n in ("-1", "4294967296")),
        *(
            ("--address", address, "such as https://example.org/lab/")
            for address in ("example.org", "ftp://example.org", "http://", "http://a b/", "")
        ),
    ],
)
def test_a_bad_option_is_explained(tmp_path, option, value, said, capsys):
    with pytest.raises(SystemExit, match="2"):
        write(tmp_path, 1, option, value)
    assert said in capsys.readouterr().err


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("file/out", "file is not a folder"),
        ("file/deeper/out", "file is not a folder"),
        ("dangling/out", "dangling is not a folder"),
        ("circle/out", "circle"),
        ("x" * 300 + "/out", "the name is too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_path_that_will_not_do_is_explained(tmp_path, command, path, said, capsys):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "dangling").symlink_to("nowhere")
    (tmp_path / "circle").symlink_to("circle")
    assert main([*WRITERS[command], str(tmp_path / path)]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert said in line
    assert "Errno" not in line
    assert contents(tmp_path) == {"file": "mine"}


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_and_a_folder_are_not_taken_for_each_other(tmp_path, command, capsys):
    (tmp_path / "file").touch()
    wants_a_file = command in ("score", "report")
    assert main([*WRITERS[command], str(tmp_path if wants_a_file else tmp_path / "file")]) == 1
    assert ("not a file" if wants_a_file else "is not a folder") in capsys.readouterr().err


@pytest.mark.parametrize("command", ["site", "exercises"])
def test_a_locked_folder_is_refused_before_the_work(tmp_path, command, monkeypatch, capsys):
    monkeypatch.setattr(os, "access", lambda *_: False)  # An administrator can write anywhere.
    assert main([*WRITERS[command], str(tmp_path / "new")]) == 1
    assert f"in the folder {tmp_path}: permission was denied." in capsys.readouterr().err


def test_a_failed_copy_over_an_earlier_site_is_explained(tmp_path):
    (tmp_path / "new" / "assets").mkdir(parents=True)
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "assets").touch()
    with pytest.raises(shutil.Error) as failure:
        shutil.copytree(tmp_path / "new", tmp_path / "old", dirs_exist_ok=True)
    said = f"{tmp_path / 'old' / 'assets'} cannot be used: something else already has that name."
    assert in_plain_words(failure.value) == said

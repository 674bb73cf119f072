"""What the docs and "Show the code" told people to write still runs, and prints the same."""

import tomllib
from pathlib import Path

import pytest

from iforest_lab.cli import main
from tests.iforest_lab.files import INPUTS, download, upload
from tests.iforest_lab.visits import status, visit

pytestmark = pytest.mark.slow

RELEASE = Path(__file__).parent / "ce88c6c"
PROGRAMS = [
    program
    for name in ("calls.toml", "snippets.toml")
    for program in tomllib.loads((RELEASE / name).read_text(encoding="utf-8"))["program"]
]
SCORED = (RELEASE / "orders-scored.csv").read_bytes()


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program["origin"])
def test_a_program_prints_what_it_printed(program, capsys):
    exec(program["code"], {})
    assert capsys.readouterr().out == program["prints"]


def test_a_lab_file_opens_whole_and_gives_the_same_scored_table():
    lab = upload(visit("lesson=explain"), "orders.iflab", (RELEASE / "orders.iflab").read_bytes())
    assert status(lab) == (
        "5030 ranks 1 of 40. With your edits its score would go from 0.76 to 0.47, "
        "and it would rank 12."
    )
    assert download(lab, "csv") == SCORED


@pytest.mark.parametrize(
    ("file", "options"),
    [
        (RELEASE / "orders.iflab", ""),
        (
            INPUTS / "orders-german-excel.csv",
            "--separator semicolon --decimal comma --header yes --encoding auto --lang en "
            "--include branch --exclude items --names order_id --trees 300 --seed 5 --top 4",
        ),
    ],
)
def test_the_score_command_gives_the_same_scored_table(file, options, tmp_path):
    assert main(["score", str(file), "-o", str(tmp_path / "out.csv"), *options.split()]) == 0
    assert (tmp_path / "out.csv").read_bytes() == SCORED

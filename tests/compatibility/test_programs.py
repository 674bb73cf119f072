"""What the docs and "Show the code" told people to write still runs, and prints the same."""

import tomllib
from pathlib import Path

import pytest

from iforest_lab.cli import main
from tests.iforest_lab.files import INPUTS, download, rows_of, upload
from tests.iforest_lab.visits import status, visit

pytestmark = pytest.mark.slow

RELEASE = Path(__file__).parent / "ce88c6c"
PROGRAMS = [
    program
    for name in ("calls.toml", "snippets.toml")
    for program in tomllib.loads((RELEASE / name).read_text(encoding="utf-8"))["program"]
]


def results(data):
    """A scored table, with whether a row has a reason in place of the reason's wording."""
    rows = rows_of(data, delimiter=";")
    return [row | {"reason": bool(row["reason"])} for row in rows]


SCORED = results((RELEASE / "orders-scored.csv").read_bytes())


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
    assert results(download(lab, "csv")) == SCORED


def test_a_lab_file_keeps_its_line_and_the_codes_that_it_scored():
    lab = upload(visit("lesson=explain"), "codes.iflab", (RELEASE / "codes.iflab").read_bytes())
    assert "MERCHZIP" in [feature.name for feature in lab.lesson.ranking.features]
    now, then = (
        rows_of(data)
        for data in (download(lab, "csv"), (RELEASE / "codes-scored.csv").read_bytes())
    )
    for new, old in zip(now, then, strict=True):
        assert (new["anomaly_score"], new["rank"]) == (old["anomaly_score"], old["rank"])
        assert bool(new["reason"]) == bool(old["reason"])


@pytest.mark.parametrize(
    ("file", "options"),
    [
        (RELEASE / "orders.iflab", ""),
        (
            INPUTS / "orders-german-excel.csv",
            "--separator semicolon --decimal comma --header yes --encoding auto --lang en "
            "--include branch --exclude items --names order_id --trees 300 --seed 5 --top 4 "
            "--role branch=count --far list",  # the changelog's upgrade step
        ),
    ],
)
def test_the_score_command_gives_the_same_scored_table(file, options, tmp_path):
    assert main(["score", str(file), "-o", str(tmp_path / "out.csv"), *options.split()]) == 0
    assert results((tmp_path / "out.csv").read_bytes()) == SCORED

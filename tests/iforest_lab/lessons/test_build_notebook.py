"""The notebook passes its checks when it is filled in rightly, and only then."""

import base64
import re

import nbformat
import pytest
from nbclient import NotebookClient

from iforest_lab.lessons.build import notebook
from iforest_lab.lessons.build.questions import CALLS, LINES
from iforest_lab.messages import label
from iforest_lab.messages.preferences import LANGUAGES, Preferences, using
from tests.iforest_lab.visits import visit

ANSWERS = {line: question.right for line, question in LINES.items()} | {
    "oddest": CALLS["sign"].right,
    "contamination": "0.04",
}
FAULTS = {
    ("column", "widest"): "column",
    ("column", "first"): "column",
    ("threshold", "median"): "fixed",
    ("threshold", "whole"): "empty",
    ("stop", "unlimited"): "limit",
    ("stop", "early"): "early",
    ("sample", "all"): "psi",
    ("sample", "head"): "same_rows",
    ("leaf", "zero"): "together",
    ("leaf", "size"): "alone",
    ("score", "rows"): "half",
    ("score", "sign"): "sign",
}


def filled(text, answers):
    book = nbformat.reads(text, as_version=4)
    nbformat.validate(book)
    for cell in book.cells:
        cell.source = re.sub(r'blank\("(\w+)"\)', lambda m: answers.get(m[1], m[0]), cell.source)
    return book


def run(answers, seed=0):
    names = {}
    for cell in filled(notebook.write(seed), answers).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)


@pytest.mark.slow
def test_the_download_runs_in_jupyter_once_it_is_filled_in():
    lab = visit("lesson=build&step=notebook")
    lab.handle("download_notebook")
    begin, piece, end = lab.lesson.outbox
    assert begin["begin"] == end["end"] == "isolation-forest.ipynb"
    book = filled(base64.b64decode(piece["piece"]).decode(), ANSWERS)
    code = [cell for cell in NotebookClient(book).execute().cells if cell.cell_type == "code"]
    assert "".join(out.text for cell in code for out in cell.outputs).count("✓") == 6
    imported = re.findall(r"^(?:from|import) (\w+)", "\n".join(c.source for c in code), re.M)
    assert set(imported) == {"math", "typing", "numpy", "sklearn"}


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("seed", [1, 2, 999_999])
def test_it_passes_for_other_readings_and_in_each_language(lang, seed, capsys):
    with using(Preferences(lang=lang)):
        run(ANSWERS, seed)
    assert capsys.readouterr().out.count("✓") == 6


@pytest.mark.parametrize("name", ANSWERS)
def test_a_blank_that_is_left_is_named(name):
    with pytest.raises(NotImplementedError, match=rf'blank\("{name}"\)'):
        run({other: code for other, code in ANSWERS.items() if other != name})


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("line", "option"), [(line, o) for line in LINES for o in LINES[line].options if o != "right"]
)
def test_each_wrong_line_fails_the_check_that_is_about_it(line, option, seed):
    message = label(f"build.fault.{FAULTS[line, option]}")
    with pytest.raises(AssertionError, match=re.escape(message)):
        run(ANSWERS | {line: LINES[line].options[option]}, seed)


@pytest.mark.parametrize(
    ("name", "code", "fault"),
    [
        ("oddest", CALLS["sign"].options["highest"], "oddest"),
        ("oddest", CALLS["sign"].options["middle"], "oddest"),
        ("contamination", '"auto"', "share"),
        ("column", "key.choose_column([True, True])", "constant"),
    ],
)
def test_and_so_does_a_wrong_call(name, code, fault):
    with pytest.raises(AssertionError, match=re.escape(label(f"build.fault.{fault}"))):
        run(ANSWERS | {name: code})

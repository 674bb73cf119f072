"""The made-up tables' columns are translated for the reader, and for nothing else."""

import re

import pytest
from markupsafe import Markup

from iforest_lab.findings.examples import EXAMPLES, example
from iforest_lab.messages.catalogue import catalogue
from iforest_lab.messages.preferences import Preferences, using
from iforest_lab.tables.sample import sample
from tests.iforest_lab.visits import html, settle, visit


@pytest.mark.parametrize("lang", ["ar", "fa"])
@pytest.mark.parametrize("table", ["", *EXAMPLES])
def test_no_view_has_an_english_name(table, lang):
    names = [column.name for column in example(table).case.table.columns]
    lab, seen = visit(f"lesson=explain&table={table}&lang={lang}"), ""
    for tab in "why", "columns", "time", "replay", "compare", "file":
        lab.handle("set", "tab", tab)
        screen = html(settle(lab)).split('class="below"')[0]
        seen += " " + Markup(re.sub("(?s)<code.*?</code>", "", screen)).striptags()
    assert [name for name in names if re.search(rf"(?<![\w-]){name}\b", seen)] == []
    assert all(catalogue(lang)["made_up_columns"][name] in seen for name in names)


def test_code_and_files_know_a_column_by_its_english_name():
    labs = [settle(visit(f"lesson=explain&changed=3&lang={lang}")) for lang in ("en", "fa")]
    english, persian = (lab.lesson for lab in labs)
    assert english.ranking.scores.tolist() == persian.ranking.scores.tolist()
    assert "depot" in html(labs[1]).split('id="code"')[1]
    with using(Preferences(lang="fa")):
        assert persian.explanation.column == english.explanation.column
        assert (sample().columns[3].name, sample().columns[3].shown_name) == ("amount", "مبلغ")
    assert sample().source.data.startswith(b"order,date,depot,amount")

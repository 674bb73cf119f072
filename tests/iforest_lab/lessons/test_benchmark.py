import re

import pytest

from iforest.utils.progress import finish
from iforest_lab.paper.methods import run
from tests.iforest_lab.visits import html, settle, start, status, visit

SEEDS = range(5)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_forest_loses_on_ionosphere_and_the_rivals_fail_on_clusters(seed):
    def areas(name, rows):
        return [finish(run(name, method, rows, seed)).auc for method in ("iforest", "orca", "lof")]

    forest, orca, lof = areas("ionosphere", 351)
    assert forest < min(orca, lof)
    forest, orca, lof = areas("mulcross", 3000)
    assert (forest > 0.95, orca < 0.5, lof < 0.7) == (True, True, True)


def test_a_large_set_is_run_on_a_labelled_sample_or_by_the_forest_alone():
    assert "sample of 12,000 rows from Mulcross stand-in" in status(
        visit("lesson=benchmark&data=mulcross")
    )
    assert "would take too long" in status(visit("lesson=benchmark&data=mulcross&scope=all"))


@pytest.mark.parametrize("link", ["ran=iris", "ran=~", "scope=half"])
def test_a_bad_benchmark_link_gives_a_notice(link):
    assert [n.key for n in start({"lesson": "benchmark", **dict([link.split("=")])}).notices] == [
        "notice.bad_link"
    ]


def test_the_stand_in_is_named_in_the_reader_s_language():
    assert "stand-in" not in status(visit("lesson=benchmark&data=mulcross&lang=fa"))


@pytest.mark.parametrize("seed", range(2))
def test_the_question_hides_its_row_and_a_guess_runs_it(seed):
    lab = visit(f"lesson=benchmark&ask=1&seed={seed}")
    assert "0.33" not in html(lab)
    lab.handle("predict", "a")
    assert "from Mulcross stand-in" in status(settle(lab))
    assert "gives ORCA 0.33 and the forest 0.97" in html(lab)
    assert lab.lesson.results("mulcross")["orca"].auc < 0.5
    assert lab.lesson.finished("satellite")


@pytest.mark.parametrize("data", ["ionosphere", "breastw"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_verdict_follows_from_the_figures_shown(data, seed):
    said = status(visit(f"lesson=benchmark&data={data}&seed={seed}"))
    forest, *rivals = map(float, re.findall(r"\d\.\d\d", said))
    assert len(rivals) == 2
    lead = forest - max(rivals)
    assert ("wins" if lead > 0 else "loses" if lead < 0 else "shares the lead") in said


def test_the_paper_s_orca_was_quicker_on_the_small_sets_and_no_others():
    lab = visit("lesson=benchmark&data=breastw&show=seconds")
    assert "only on the sets of up to 768 rows" in status(lab)
    assert lab.lesson.orca_quicker == [e.rows for e in lab.lesson.SETS.values() if e.rows <= 768]

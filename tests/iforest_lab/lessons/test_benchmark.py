import pytest

from iforest.utils.progress import finish
from iforest_lab.paper.methods import run
from tests.iforest_lab.visits import start, status, visit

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

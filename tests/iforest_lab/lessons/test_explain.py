import numpy as np
import pytest

from iforest_lab.findings.options import SEED
from iforest_lab.tables import sample
from iforest_lab.tables.limits import Limits
from tests.iforest_lab.files import ORDERS, upload
from tests.iforest_lab.visits import settle, start, status, visit


def test_the_line_never_refits_and_an_edit_never_changes_the_table():
    lab = visit("lesson=explain")
    ranking = lab.lesson.ranking
    for setting in ("by", "top"), ("top", "3"), ("row", str(sample.SLOW + 1)):
        lab.handle("set", *setting)
    lab.handle("edit", 7, "25")
    assert lab.lesson.ranking is ranking
    assert lab.lesson.findings.count == 3
    assert ranking.X[sample.SLOW, -1] == 148
    edited = np.r_[ranking.X[sample.SLOW, :-1], 25]
    assert lab.lesson.shown.score == pytest.approx(ranking.forest.anomaly_score(edited)[0])
    others = np.delete(ranking.scores, sample.SLOW)
    assert lab.lesson.shown.rank == 1 + (others > lab.lesson.shown.score).sum()


@pytest.mark.parametrize("seed", range(4))
def test_the_things_to_try_show_what_they_promise(seed):
    lab = visit(f"lesson=explain&seed={seed}")
    lab.handle("try_typo")
    assert lab.lesson.explanation.rank <= 10 < 30 < lab.lesson.shown.rank
    lab.handle("try_mismatch")
    assert lab.lesson.explanation.rank <= 10
    assert not lab.lesson.ranking.far[sample.MISMATCH].any()
    lab.handle("try_category")
    assert "depot is “Airport”, as in no other" in status(settle(lab))


def test_a_refused_file_leaves_the_table_and_an_option_settles_a_doubt():
    lab = upload(visit("lesson=explain"), "orders.csv", ORDERS.encode())
    before = status(lab)
    for data in b"", b"\0\1\2", b"x;y\n1.234;1\n2.000;9\n":
        assert len(upload(lab, "bad.csv", data).notices) == 1
        assert status(lab) == before
    lab.handle("set", "decimal", "comma")
    assert settle(lab).lesson.ranking.X[0, 0] == 1234

    lab.handle("begin_upload", "huge.csv", 201_000_000)
    assert [notice.key for notice in lab.notices] == ["file.too_many.megabytes"]
    assert lab.lesson.upload is None


@pytest.mark.parametrize(("token", "notice"), [("guess", "bad_token"), ("uploaded", "gone")])
def test_a_link_alone_reaches_no_one_s_table(token, notice):
    lab = visit(f"lesson=explain&table={token}&row=9")
    assert [n.key for n in lab.notices] == [f"explain.{notice}"]
    assert lab.lesson.data is sample.sample()


def test_going_back_or_resetting_keeps_an_upload():
    lab = upload(visit("lesson=explain"), "orders.csv", ORDERS.encode())
    before = status(lab)
    for action in ("open", "?v=1&lesson=explain&table=uploaded"), ("open", "?lesson=explain"):
        lab.handle("visit", "cuts")
        lab.handle(*action)
        assert (status(lab), lab.notices) == (before, [])
    lab.handle("reset")
    assert status(settle(lab)) == before


def test_one_visitor_s_limits_hold_after_a_reset_and_bind_no_one_else():
    bound = start({"lesson": "explain"}, limits=Limits(lines=30))
    bound.handle("reset")
    assert upload(bound, "orders.csv", ORDERS.encode()).notices[0].key == "file.too_many.lines"
    assert upload(visit("lesson=explain"), "orders.csv", ORDERS.encode()).notices == []


def test_the_commands_take_the_seeds_that_a_lesson_takes():
    assert start({"lesson": "explain"}).lesson.param.seed.bounds == SEED.bounds

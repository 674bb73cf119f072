import numpy as np
import pytest

from iforest_lab.findings import examples
from iforest_lab.findings.options import SEED
from iforest_lab.lessons import CURRICULUM
from iforest_lab.tables import sample
from iforest_lab.tables.limits import Limits
from iforest_lab.ui import links
from tests.iforest_lab.files import HEADER, LINES, ORDERS, opened, upload
from tests.iforest_lab.visits import html, settle, start, status, visit, words


def test_the_line_never_refits_and_an_edit_never_changes_the_table():
    lab = visit("lesson=explain")
    ranking = lab.lesson.ranking
    for setting in ("by", "top"), ("top", "3"), ("row", str(sample.SLOW + 1)):
        lab.handle("set", *setting)
    lab.handle("edit", 7, "25")
    assert lab.lesson.ranking is ranking
    assert lab.lesson.findings.count == 3
    assert ranking.seen(slice(None))[sample.SLOW, -1] == 148
    edited = np.r_[ranking.seen(slice(None))[sample.SLOW, :-1], 25]
    assert lab.lesson.shown.score == pytest.approx(ranking.forest.anomaly_score(edited)[0])
    above = np.delete((ranking.scores > lab.lesson.shown.score) | (ranking.excess > 0), sample.SLOW)
    assert lab.lesson.findings.rank(lab.lesson.shown) == 1 + above.sum()


@pytest.mark.parametrize("seed", range(4))
def test_the_things_to_try_show_what_they_promise(seed):
    lab = visit(f"lesson=explain&seed={seed}")
    lab.handle("try_typo")
    rank = lab.lesson.findings.rank
    assert rank(lab.lesson.explanation) <= 10 < 30 < rank(lab.lesson.shown)
    lab.handle("try_mismatch")
    assert rank(lab.lesson.explanation) <= 10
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
    assert settle(lab).lesson.ranking.seen(slice(None))[0, 0] == 1234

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


@pytest.mark.parametrize("seed", range(3))
def test_the_made_up_cases_show_what_they_promise(seed):
    lab = visit(f"lesson=explain&seed={seed}")
    lab.handle("try_payments")
    assert "where most rows with vendor “Caterer” lie between" in status(settle(lab))
    assert lab.lesson.findings.order.ranks[examples.LARGE_FOR_CATERER] == 1
    lab.handle("set", "within", "0")
    assert not settle(lab).lesson.findings.flagged[examples.LARGE_FOR_CATERER]

    lab.handle("try_machine")
    leading = settle(lab).lesson.findings.ranked_episodes[:2]
    assert [list(e.rows) for e in leading] == [[*examples.SHAKING], [*examples.OVERHEATING]]
    lab.handle("try_pipeline")
    assert "income is 540,000, far outside the range of the training rows" in status(settle(lab))


def test_any_row_can_be_found_by_name_and_the_link_does_not_hold_the_search():
    lab = visit("lesson=explain&trees=50")
    lab.handle("find", " a-124 ")
    assert sorted(lab.lesson.listed) == list(range(239, 249))
    assert status(lab).startswith("A-124")
    assert "a-124" not in links.write(lab.lesson)
    lab.handle("find", "nobody")
    assert "There is no such row." in html(lab)
    lab.handle("advance", 1)
    assert lab.notices == []


def test_rows_with_long_or_shared_names_can_be_told_apart():
    names = [f"{'Regional office of the ' * 9}{end}" for end in ("North", "South", "East")]
    text = "who,x\n" + "".join(f"{name},{x}\n" for x, name in enumerate([*names, "Al", "Al"]))
    lab = upload(visit("lesson=explain&trees=10"), "t.csv", text.encode())
    told = [lab.lesson.findings.names[row] for row in range(5)]
    assert told[0].endswith("the North (row 1)")
    assert told[3:] == ["Al (row 4)", "Al (row 5)"]


def test_a_what_if_is_read_and_written_with_the_table_s_own_decimal_mark():
    lab = opened("orders-german-excel.csv")
    assert 'value="9.480,50"' in html(lab)
    lab.handle("edit", 3, "5.200")
    assert lab.lesson.shown.x[0] == 5200
    assert 'value="5.200,00"' in html(lab)


def test_a_role_decides_whether_a_column_is_scored_and_a_bad_choice_changes_nothing():
    lab = opened("orders-codes.csv")
    for column, role, scale in (8, "quantity", "quantity"), (3, "log", "log"), (4, "code", None):
        lab.handle("give_role", column, role)
        assert lab.lesson.scoring.scales.get(column) == scale
    lab.handle("give_role", 1, "time")
    assert settle(lab).lesson.findings.episodes
    before = html(lab).partition('class="toast"')[0]
    for action in ("give_role", 2, "log"), ("give_role", 2, "time"), ("set", "label", "4"):
        lab.handle(*action)
        assert len(lab.notices) == 1
        assert html(lab).partition('class="toast"')[0] == before


@pytest.mark.parametrize("reference_first", [False, True])
def test_one_new_row_opens_beside_a_reference_in_either_order(reference_first):
    files = [
        ("new.csv", f"{HEADER}\n{LINES[2]}".encode()),
        ("old.csv", ORDERS.encode(), "reference"),
    ]
    lab = visit("lesson=explain&trees=50")
    for file in files[:: -1 if reference_first else 1]:
        upload(lab, *file)
    assert status(lab).startswith("5003 ranks 1 of 1.")
    for tab in lab.lesson.param.tab.objects:
        lab.handle("set", "tab", tab)
        CURRICULUM.new_view("explain").draw(lab.lesson)
        assert "against a reference" in html(lab)
    lab.handle("drop_reference")
    assert [notice.key for notice in settle(lab).notices] == ["file.few_rows"]
    assert status(upload(lab, "other.csv", b"x\n1\n5\n90\n")).startswith("Row 3 ranks 1 of 3")


def test_another_reading_keeps_the_chosen_columns_row_and_line():
    lab = opened("orders.csv")
    for action in (
        ("toggle", 2),
        ("toggle", 4),
        ("choose", 29),
        ("set", "by", "top"),
        ("set", "top", "3"),
    ):
        lab.handle(*action)
    for action in ("set", "decimal", "point"), ("mark_line", 3, "aside"), ("mark_missing", "25.7"):
        lab.handle(*action)
        assert [feature.name for feature in settle(lab).lesson.ranking.features] == [
            "branch",
            "amount",
            "minutes",
        ]
        assert status(lab).startswith("5030 ranks")
        assert (lab.lesson.findings.count, lab.notices) == (3, [])
    assert (len(lab.lesson.data), lab.lesson.findings.note(0)[:16]) == (39, "minutes is 25.7,")
    lab.handle("mark_line", 3, "data")
    assert len(settle(lab).lesson.data) == 40


def test_a_small_table_does_not_shrink_the_top_for_the_next():
    lab = upload(visit("lesson=explain&trees=10"), "t.csv", b"x\n1\n5\n90\n")
    assert (lab.lesson.top, upload(lab, "orders.csv", ORDERS.encode()).lesson.top) == (3, 10)


def test_a_flag_that_no_forest_gives_is_accounted_for():
    lab, why = visit("lesson=explain&table=payments"), "flagged even if no forest flags it"
    findings = lab.lesson.findings
    row = next(row for row in findings.ranking.far_rows if not findings.votes(row))
    lab.handle("choose", int(row))
    assert "flagged as far out; by score alone, 0 of 10 forests flag it" in words(html(lab))
    assert why in words(html(lab))
    lab.handle("set", "page", "5")
    assert why not in words(html(lab))

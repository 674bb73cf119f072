"""A learner's own points, and their edits."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iforest import IsolationForest
from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui import links
from tests.iforest_lab.visits import html, status, visit

PEOPLE = [[172, 68.5], [181, 84], [165, 61.25], [169, 120], [175, 72]]
CLEAN = "Height (cm),Weight (kg)\n" + "".join(f"{x},{y}\n" for x, y in PEOPLE)


def pasted(text=CLEAN, link="lesson=cuts"):
    lab = visit(link)
    lab.handle("paste", text)
    return lab


def notices(lab):
    return [notice.key for notice in lab.notices]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        "Our class\n\n" + CLEAN.replace("\n", "\n\n"),
        "Name\tHeight\tWeight\n" + "".join(f"p{x}\t{x} cm\t{y} kg\n" for x, y in PEOPLE),
    ],
)
def test_columns_as_people_copy_them_give_the_same_points_names_and_units(text):
    lab = pasted(text)
    assert (notices(lab), lab.lesson.points.X.tolist()) == ([], PEOPLE)
    assert lab.lesson.points.frame.names == ("Height (cm)", "Weight (kg)")


def test_they_follow_the_learner_through_four_lessons_and_each_has_a_link():
    lab = pasted()
    lab.handle("cut_once")
    assert " (cm) = " in status(lab) or " (kg) = " in status(lab)
    forest = IsolationForest(100, None, max_depth=None, random_state=0).fit(PEOPLE)
    assert lab.lesson.score == pytest.approx(forest.anomaly_score(lab.lesson.x)[0])
    for key in "forest", "subsample", "score", "algorithm":
        lab.handle("visit", key)
        if key != "subsample":
            again = visit(links.write(lab.lesson))
            assert (again.notices, again.lesson.points.X.tolist()) == ([], PEOPLE)
            assert status(again) == status(lab)
            view = CURRICULUM.new_view(key)
            view.draw(again.lesson)
            assert view.plots["plane"].left[0].axis_label == "Weight (kg)"


def test_two_columns_of_the_open_table_can_be_chosen():
    lab = visit("lesson=explain")
    table = lab.lesson.data
    lab.handle("visit", "forest")
    x, y = table.usual_scored[-1], table.usual_scored[0]
    lab.handle("choose_column", "x", str(x))
    lab.handle("choose_column", "y", str(y))
    lab.handle("use_columns")
    X = np.c_[table.columns[x].numbers, table.columns[y].numbers]
    assert lab.lesson.points.X.tolist() == X[np.isfinite(X).all(axis=1)].tolist()


def test_gaps_and_sampling_are_told():
    lab = pasted("a,b\n1,\n" + "".join(f"{i % 17}.5,{i % 23}\n" for i in range(400)))
    assert (notices(lab), len(lab.lesson.points)) == (["own.gaps", "own.sampled"], 300)


@pytest.mark.parametrize(
    "text", ["", "hello", "1\n2\n3", "a,b\n1,2", "a,b\n1,2\n3,1e200", "1,2\n" * 60_000]
)
def test_what_cannot_be_used_is_refused_and_changes_nothing(text):
    lab = pasted()
    before = links.write(lab.lesson)
    lab.handle("paste", text)
    assert (len(lab.notices), links.write(lab.lesson)) == (1, before)
    assert 'role="alert"' in html(lab)


def test_a_name_stays_text():
    lab = pasted("<img src=x>,<img src=y>\n1,5\n2,9\n4,2\n")
    lab.handle("cut_once")
    assert not re.search("<img src=[xy]", html(lab))
    assert "<img src=" in status(lab)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(-9, 9), st.sampled_from([0, 1, 1e3]), st.integers(0, 9))
def test_points_of_any_size_are_kept_exactly_and_in_view(power, offset, seed):
    X = (np.random.RandomState(seed).normal(size=(8, 2)) + offset) * 10.0**power
    lesson = visit(links.write(pasted("".join(f"{x}\t{y}\n" for x, y in X)).lesson)).lesson
    assert lesson.points.X.tolist() == X.tolist()
    step = lesson.steps[0]
    written = lesson.points.frame.written
    assert written(step.low, step.column) != written(step.high, step.column)


@pytest.mark.parametrize("make", [lambda: visit("lesson=cuts"), pasted])
def test_each_edit_is_undone_in_turn_and_a_drag_is_one_edit(make):
    lab = make()
    lab.handle("set", "tool", "add")
    x, y = lab.lesson.points.X.mean(axis=0)
    seen = [lab.lesson.points.X.tolist()]
    lab.handle("click_plane", None, x, y)
    seen.append(lab.lesson.points.X.tolist())
    for step in range(3):
        lab.handle("drag", 1, x + step, y)
    assert notices(lab) == []
    for points in reversed(seen):
        lab.handle("undo")
        assert lab.lesson.points.X.tolist() == points


@pytest.mark.parametrize(
    "request_",
    [("randomize",), ("set", "data", "ring"), ("try_company",), ("reset",), ("paste", CLEAN)],
)
def test_whatever_sets_edits_aside_says_so_and_can_be_undone(request_):
    lab = visit("lesson=cuts&seed=4")
    lab.handle("drag", 3, 6, 5)
    lab.handle("cut_once")
    before, entry = lab.lesson.link_fields(), lab.lesson.history_entry
    lab.handle(*request_)
    assert (notices(lab), lab.lesson.history_entry) == (["own.set_aside"], entry + 1)
    lab.handle("undo")
    assert lab.lesson.link_fields() == before


def test_a_link_holds_own_points_only_while_it_shows_them():
    lab = pasted()
    lab.handle("set", "data", "blob")
    assert "Height" not in links.write(lab.lesson)
    assert "172" not in links.write(lab.lesson)
    lab.handle("set", "data", "own")
    assert lab.lesson.points.X.tolist() == PEOPLE

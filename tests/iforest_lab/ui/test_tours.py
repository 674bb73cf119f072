"""The lab's own tours, and how a visit is led through one."""

import re
from pathlib import Path

import numpy as np
import pytest

from iforest_lab.messages import plain, say
from iforest_lab.messages.catalogue import catalogue
from iforest_lab.messages.preferences import LANGUAGES
from iforest_lab.ui import links
from iforest_lab.ui.templates import notes
from iforest_lab.ui.tours.plans import TOURS
from tests.iforest_lab.files import upload
from tests.iforest_lab.visits import html, settle, start, status, visit, words

TEACHING = (Path(__file__).parents[3] / "docs" / "teaching.md").read_text(encoding="utf-8")


def click(lab, by=1):
    """Press the clicker, and wait for any animation and long work."""
    lab.handle("advance", by)
    while lab.lesson.running:
        lab.handle("tick")
    return settle(lab)


def address(lab):
    return links.write(lab.lesson, lab.preferences) + lab.guide.link_ending


def after(stop, clicks):
    lab = visit(f"tour=50&at={stop}")
    for _ in range(clicks):
        click(lab)
    return lab


@pytest.mark.parametrize("name", TOURS)
def test_each_click_shows_something_new_and_page_up_and_a_reload_show_it_again(name):
    lab, seen = visit(f"tour={name}&mode=present"), []
    for scene in TOURS[name].scenes:
        assert (lab.guide.scene, lab.notices) == (scene, [])
        shown = links.write(lab.lesson), lab.lesson.question
        assert not seen or shown != seen[-1][0]
        seen.append((shown, address(lab), html(lab)))
        click(lab)
    for _, link, page in reversed(seen):
        assert (address(lab), html(lab)) == (link, page)
        assert html(visit(link)) == page
        click(lab, -1)
    assert address(lab) == seen[0][1]


@pytest.mark.parametrize("name", TOURS)
def test_a_question_is_always_answered_before_the_tour_leaves_its_lesson(name):
    lab = visit(f"tour={name}")
    for _ in TOURS[name].scenes:
        key, was_asking, withheld = lab.lesson.key, lab.lesson.is_asking, lab.guide.withholds_answer
        assert click(lab).lesson.key == key or not was_asking
        assert withheld == (was_asking and lab.lesson.is_asking)


@pytest.mark.parametrize("name", TOURS)
def test_the_plan_in_the_manual_is_the_tour(name):
    tour = TOURS[name]
    rows = re.findall(rf"\| (\d+) \| (.*?) \| \[(.*?)\]\(.*\?tour={name}&at=(\w+)&", TEACHING)
    assert rows == [
        (
            str(minute),
            plain(say(f"{stop.lesson_key}.name")),
            plain(say(f"tours.stop.{stop.name}.title")),
            stop.name,
        )
        for stop, minute in zip(tour.stops, tour.minutes, strict=True)
    ]
    assert list(tour.minutes) == sorted(tour.minutes)
    assert tour.minutes[-1] < int(name)


def test_the_notes_are_true_of_their_scenes():
    outlier, middle = after("outlier", 3).lesson, after("middle", 1).lesson
    assert outlier.done
    assert outlier.row in outlier.points.outliers
    assert middle.done
    assert middle.row in middle.points.middle
    assert middle.tree == outlier.tree
    dragged = after("drag", 3).lesson
    assert dragged.done
    assert dragged.row == outlier.row
    assert dragged.cut > outlier.cut
    assert dragged.score < 0.5 < outlier.score
    assert np.array_equal(after("by_hand", 0).lesson.points.X[:, 0] + 5, [0, 1, 10])
    assert after("odd_game", 2).lesson.is_left.sum() == 1
    assert after("ordinary_game", 6).lesson.is_left.sum() == 1
    assert after("curve", 6).lesson.score == pytest.approx(0.5)
    few, many = after("sizes", 1).lesson, after("sizes", 2).lesson
    assert few.depth == many.depth
    assert few.score < many.score
    assert after("lines", 10).lesson.case == "stop_limit"
    assert after("lines", 15).lesson.now.line == "normalise"
    assert "no swamping and no masking" in status(after("dials", 2))
    assert after("whole", 0).lesson.trial.auc < after("whole", 1).lesson.trial.auc
    options = [after("threshold", n).lesson.option for n in (1, 2, 3)]
    assert options == ["median", "whole", "right"]
    assert [after("ghosts", n).lesson.level for n in (1, 2)] == [0, 1]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_stop_has_notes_in_each_language(lang):
    written = catalogue(lang)["tours"]["stop"]
    assert written.keys() == {stop.name for tour in TOURS.values() for stop in tour.stops}
    for name, stop in written.items():
        said = words(notes(visit(f"tour=50&at={name}&lang={lang}")))
        assert words(stop["note"]) in re.sub("[\u2066-\u2069]", "", said)


def test_the_notes_give_the_answer_that_the_screen_holds_back():
    lab = visit("tour=15&at=trees")
    assert "The answer: Now and then" in words(notes(lab))
    assert "The answer:" not in words(html(lab))
    assert notes(visit("lesson=forest")) == ""


@pytest.mark.parametrize(
    ("stop", "guess"),
    [("payment", ("choose", 3)), ("trees", ("predict", "a")), ("half", ("commit", "b"))],
)
def test_the_rooms_guess_takes_the_place_of_a_click_and_page_up_keeps_it(stop, guess):
    lab = visit(f"tour=50&at={stop}")
    lab.handle(*guess)
    page = html(settle(lab))
    assert lab.guide.scene.name == f"{stop}.1"
    assert html(click(click(lab), -1)) == page
    assert html(click(click(lab, -1))) == html(after(stop, 1)) != page


def test_a_change_by_hand_outlasts_a_reload_but_not_the_next_click_or_a_reset():
    lab = after("trees", 2)
    lab.handle("set", "data", "ring")
    assert visit(address(lab)).lesson.data == "ring"
    entry = lab.lesson.history_entry
    assert html(click(lab)) == html(after("trees", 3))
    assert lab.lesson.history_entry > entry
    lab.handle("next_seed")
    lab.handle("reset")
    assert html(lab) == html(after("trees", 3))


def test_a_click_during_an_animation_goes_to_the_next_scene_whole():
    lab = visit("tour=50&at=middle")
    lab.handle("advance", 1)
    assert lab.lesson.running
    assert not lab.lesson.done
    lab.handle("advance", 1)
    assert html(lab) == html(after("middle", 2))


def test_clicks_wait_for_a_table_to_be_ranked():
    lab = start({"tour": "50", "at": "reasons"})
    lab.handle("advance", 1)
    lab.handle("advance", 1)
    assert "ranks 3 of 250" in status(settle(lab))


def test_on_a_detour_the_clicker_steps_the_lesson_and_the_tour_waits():
    lab = after("trees", 2)
    page = html(lab)
    lab.handle("visit", "algorithm")
    assert click(click(lab)).lesson.step == 2
    assert visit(address(lab)).lesson.step == 2
    lab.handle("tour", "reset")
    assert html(lab) == page


def test_a_lessons_own_button_stays_in_its_lesson():
    lab = visit("tour=50&at=half")
    lab.handle("tour", "within", 1)
    assert lab.guide.scene.name == "half.1"
    lab.handle("tour", "within", 1)
    assert (lab.guide.scene.name, lab.lesson.belief) == ("half.1", "contamination")


def test_a_tour_neither_shows_nor_loses_the_users_own_table():
    rows = "".join(f"{i},{i * i % 17}\n" for i in range(40))
    lab = upload(visit("lesson=explain"), "mine.csv", f"a,b\n{rows}".encode())
    lab.handle("tour", "start", "5")
    lab.handle("tour", "go", TOURS["5"].place_of("reasons"))
    assert "mine.csv" not in html(settle(lab))
    lab.handle("reset")
    lab.handle("tour", "end")
    assert "mine.csv" in html(settle(lab))
    assert "tour" not in address(lab)


def test_back_enters_and_leaves_a_tour():
    lab = after("trees", 2)
    link, page = address(lab), html(lab)
    lab.handle("open", "?lesson=cuts")
    assert lab.guide.tour is None
    lab.handle("open", link)
    assert html(lab) == page


@pytest.mark.parametrize(
    ("link", "key"),
    [("tour=7", "unknown"), ("tour=own1.AAAA", "damaged"), ("tour=15&at=drag.9", "no_scene")],
)
def test_a_bad_link_says_so_and_opens_the_first_lesson(link, key):
    lab = start(dict(field.split("=") for field in link.split("&")))
    assert ([notice.key for notice in lab.notices], lab.lesson.key) == ([f"tours.{key}"], "start")
    assert 'role="alert"' in html(lab)


@pytest.mark.parametrize("request_", [("go", -1), ("go", 999), ("advance", 5), ("make", 3), ()])
def test_a_senseless_request_changes_nothing(request_):
    lab = after("trees", 1)
    link = address(lab)
    lab.handle("tour", *request_)
    assert (address(lab), [notice.key for notice in lab.notices]) == (link, ["notice.no_action"])

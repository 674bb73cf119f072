"""The opening story. Its sentences are checked against what its own page shows."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup

from iforest import IsolationForest
from iforest_lab.lessons.start.payments import ODD, ORDINARY, PAYMENTS
from iforest_lab.lessons.start.state import SCENES, Start
from iforest_lab.ui import links
from tests.iforest_lab.visits import html, start, status, visit, words

SEEDS = [Start().seed, *range(20)]
TERMS = {
    "en": r"tree|\bforest|scor|depth|isolat|outlier|anomal|algorithm|threshold|sampl|[=ψ]",
    "ar": "شجر|غابة|درجة|عمق|عزل|شذوذ|شاذ|متطرف|خوارزم|عتبة",
    "fa": "درخت|جنگل|نمره|عمق|ایزوله|ناهنجار|پرت|الگوریتم|آستانه",
}


def page(lab):
    return BeautifulSoup(html(lab), "html.parser")


def values(text):
    """The time in minutes and the amount, of a payment as it is written."""
    hours, minutes = re.search(r"(\d\d):(\d\d)", text).groups()
    return [60 * int(hours) + int(minutes), int(re.search(r"\$(\d+)", text)[1])]


def box(element):
    return [float(number) for number in re.findall(r"([\d.]+)%", element["style"])]


def story(**fields):
    """The lab after each press of the one button."""
    lab = start({"lesson": "start", **fields})
    yield lab
    while lab.lesson.scene != "onward":
        lab.handle("advance", 1)
        yield lab


def test_a_bare_address_opens_it_and_a_link_with_fields_does_not():
    opened = [start(fields).lesson.key for fields in ({}, {"lang": "fa"}, {"seed": "3"})]
    assert opened == ["start", "start", "cuts"]


@pytest.mark.parametrize("lang", TERMS)
def test_no_term_of_art_comes_before_the_name_at_the_end(lang):
    for lab in story(lang=lang):
        parts = page(lab).select("h1, .lede, .stage, .status, .below section")
        labels = [part["aria-label"] for part in page(lab).select(".stage [aria-label]")]
        found = re.findall(TERMS[lang], words(" ".join([*map(str, parts), *labels])).lower())
        assert len(found) == (2 if lab.lesson.scene == "onward" else 0), found


def test_the_first_screen_marks_no_payment():
    assert page(start({})).select(".stage :is(.odd, .ordinary)") == []


@pytest.mark.parametrize("row", range(len(PAYMENTS)))
def test_any_pick_gets_a_true_answer(row):
    lab = start({})
    button = page(lab).select(".statement button")[row]
    lab.handle(button["data-action"], int(button["data-arguments"].strip("[]")))
    said, (time, amount) = status(lab), values(button.text)
    times, amounts = PAYMENTS.T
    assert values(page(lab).select_one("[aria-pressed=true][data-action=choose]").text) == [
        time,
        amount,
    ]
    assert "The odd one is $134 at 02:50" in said
    assert ("Well spotted" in html(lab)) == (time == 170)
    assert ("largest" in said) == (amount == amounts.max())
    assert ("smallest" in said) == (amount == amounts.min())
    assert ("latest" in said) == (time == times.max())
    if "company" in said:
        gap = np.abs(np.subtract(values(said), [time, amount]))
        assert gap.any()
        assert (gap <= [180, 30]).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answers_rule_out_just_the_payments_that_are_struck_out(seed):
    for lab in story(seed=str(seed)):
        if not lab.lesson.asked:
            continue
        shown, fits = page(lab), np.ones(len(PAYMENTS), bool)
        for question in (item.text for item in shown.select(".asked li")):
            before, numbers = fits.sum(), [*map(int, re.findall(r"\d+", question))]
            column, bound = (1, numbers[0]) if "$" in question else (0, np.dot(numbers, [60, 1]))
            fits &= (PAYMENTS[:, column] > bound) == ("Yes" in question)
        left = shown.select(".statement li:not([aria-hidden]) > div")
        assert [values(line.text) for line in left] == PAYMENTS[fits].tolist()
        assert fits[lab.lesson.target]
        if len(left) > 1:
            assert re.findall(r"\d+", status(lab)) == [str(before - len(left)), str(len(left))]
        else:
            assert f" {len(shown.select('.asked li'))} questions" in status(lab)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["odd", "ordinary"])
def test_the_cuts_leave_one_dot_alone(seed, kind):
    lab = visit(f"lesson=start&seed={seed}&scene={kind}_cuts")
    shown = page(lab)
    x, y, width, height = box(shown.select_one(".cell"))
    inside = [
        dot["class"]
        for dot in shown.select(".spots i")
        if x <= box(dot)[0] <= x + width and y <= box(dot)[1] <= y + height
    ]
    assert inside == [["spot", kind]]
    assert f" {len(shown.select('.slice'))} cuts" in status(lab)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_ranking_is_a_real_forest_s_and_the_games_shown_are_near_its_means(seed):
    lab = visit(f"lesson=start&seed={seed}&scene=ranking")
    forest = IsolationForest(100, None, max_depth=None, random_state=seed).fit(PAYMENTS)
    means, lines = forest.path_length(PAYMENTS), page(lab).select(".league > div")
    assert [float(line.b.text) for line in lines] == pytest.approx(means, abs=0.0501)
    from_the_top = np.argsort([box(line)[1] for line in lines])
    assert (np.diff(means[from_the_top]) > -1e-9).all()
    assert values(status(lab)) == values(lines[from_the_top[0]].text)
    for row in ODD, ORDINARY:
        assert abs(len(lab.lesson.steps_for(row)) - means[row]) <= 0.5


def test_what_is_said_of_the_two_payments_is_in_the_table():
    said = status(visit("lesson=start&scene=ranking"))
    hours, times = map(int, re.findall(r"over (\d+)", said))
    others = np.delete(PAYMENTS, ODD, axis=0)
    assert hours < (others[:, 0].min() - PAYMENTS[ODD, 0]) / 60 < hours + 1
    assert times < PAYMENTS[ODD, 1] / np.median(PAYMENTS[:, 1]) < times + 1
    sides = {tuple(side) for side in np.sign(others - PAYMENTS[ORDINARY]).tolist()}
    assert sides >= {(-1, -1), (-1, 1), (1, -1), (1, 1)}


def test_the_games_add_up_from_the_one_that_was_played():
    lab = visit("lesson=start&scene=ordinary_cuts")
    cuts, played = len(lab.lesson.steps), []
    lab.handle("advance", 1)
    assert lab.lesson.averages[ORDINARY] == cuts
    while lab.lesson.tick_after:
        played.append(lab.lesson.played)
        assert "comes first" not in status(lab)
        lab.handle("tick")
    assert played == [1, 2, 5, 10, 25, 50]
    assert "100 games" in html(lab)


def test_each_step_has_a_link_and_the_clicker_goes_back_through_them_all():
    steps = {}
    for lab in story():
        if not lab.lesson.running:
            steps[links.write(lab.lesson)] = status(lab)
    assert {re.search(r"scene=(\w+)", link)[1] for link in steps} == SCENES.keys()
    for link, said in reversed(steps.items()):
        assert (links.write(lab.lesson), status(visit(link))) == (link, said)
        lab.handle("advance", -1)


def test_playing_again_asks_other_questions():
    lab = visit("lesson=start&pick=3&scene=onward")
    before = lab.lesson.steps_for(ODD)
    lab.handle("play_again")
    assert (lab.lesson.scene, lab.lesson.pick) == ("pick", 0)
    assert lab.lesson.steps_for(ODD) != before

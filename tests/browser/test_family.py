"""The lessons on the family, as a learner uses them."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from iforest_lab.lessons.family.forests import METHODS
from iforest_lab.lessons.family.state import Family
from iforest_lab.messages.preferences import LANGUAGES

pytestmark = pytest.mark.slow


def test_four_maps_are_drawn_and_straight_cuts_make_two_of_them_alike(tab):
    def maps():
        return [tab.layers(name, "Image")[0]["image"][0] for name in METHODS]

    tab.open("lesson=family&level=1").finished()
    assert len(set(maps())) == 4
    assert tab.layers("standard", "Text")[1]["text"] == ["ghost", "ghost"]
    tab.page.get_by_role("radio", name="Tilted").press("ArrowLeft")
    expect(tab.status).to_contain_text("Now choose “Tilted”")
    tab.finished()
    assert maps()[0] == maps()[1]


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768), (1920, 900), (390, 844)])
def test_a_unit_is_as_long_across_as_up_in_the_question_and_on_every_map(tab, size):
    def assert_to_scale(plot):
        across, down = np.subtract(tab.pixel(plot, 5, -5), tab.pixel(plot, -5, 5))
        assert across == pytest.approx(down, rel=0.02)

    tab.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    tab.open("lesson=family&ask=1").finished()
    assert_to_scale("plane")
    expect(tab.page.locator("[data-plot]:visible")).to_have_count(1)
    tab.press("Just show me")
    tab.finished()
    for plot in *METHODS, "plane":
        assert_to_scale(plot)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("key", ["family", "streams"])
def test_the_question_and_then_its_answer_fit_the_screen(tab, key, lang):
    assert tab.open(f"lesson={key}&ask=1&lang={lang}").finished().overflowing() == []
    assert tab.ask("predict", "b").finished().overflowing() == []


def test_an_oblique_cut_is_replayed_by_keyboard_where_the_record_has_it(tab):
    tab.open("lesson=family&data=blob&level=1&method=extended").finished().click_at(
        "standard", 0.5, -0.5
    )
    expect(tab.page.get_by_role("slider", name="x")).to_have_value("0.5")
    for number, step in enumerate(
        Family(data="blob", level=1, method="extended", x=0.5, y=-0.5).steps[:3], 1
    ):
        tab.button("Cut once").press("Enter")
        expect(tab.status).to_contain_text(f"Cut {number} is the line")
        cell = tab.ready().layers("plane", "Patch")[1]
        sums = np.c_[cell["x"], cell["y"]] @ list(step.weights.values())
        assert (sums.max() if step.side == "left" else sums.min()) == pytest.approx(step.threshold)


def test_the_timeline_opens_each_demonstration(tab):
    tab.open("lesson=family").page.get_by_role("link", name="See it unmask").press("Enter")
    expect(tab.page.get_by_role("radio", name="SCiForest")).to_be_checked()
    expect(tab.status).to_be_in_viewport()
    expect(tab.finished().page.get_by_role("row", name="Robust Random")).to_contain_text("−0.")
    tab.page.get_by_role("link", name="See a refit").press("Enter")
    expect(tab.status).to_contain_text("grown anew on day 15")


def test_the_stream_plays_pauses_and_steps_and_its_window_slides(tab):
    tab.open("lesson=streams&data=quiet&step=60").finished().button("Play").press("Enter")
    time = tab.page.get_by_role("slider", name="Values arrived")
    expect(time).to_have_value(re.compile(r"^([7-9]\d|\d\d\d)$"))
    tab.button("Pause").press("Enter")
    expect(tab.button("Play")).to_be_visible()
    step = int(tab.ready().link().rpartition("=")[2]) + 1
    tab.press("Step")
    expect(time).to_have_value(str(step))
    moving = tab.layers("lanes", "Quad")[1]
    assert (moving["left"][-1], moving["right"][-1]) == ((step - 40) / 8, step / 8)


def test_an_injected_outage_shows_only_in_the_rolling_spread(tab):
    tab.open("lesson=streams&data=quiet").finished().press("Outage")
    expect(tab.status).to_contain_text("outage of day 11 was caught by 0 of")
    tab.page.get_by_role("radio", name="Rolling spread").check()
    expect(tab.status).to_contain_text(re.compile("outage of day 11 was caught by [23] of"))
    assert tab.finished().layers("rows", "Text")[0]["x"] == [0]
    tab.press("Clear")
    expect(tab.status).to_contain_text("Nothing has happened yet")

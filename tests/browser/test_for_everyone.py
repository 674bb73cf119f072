"""Every language and theme, the keyboard alone, and a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.messages.preferences import LANGUAGES
from tests.iforest_lab.visits import WITH_EXERCISES

pytestmark = pytest.mark.slow


def violations(tab):
    found = Axe().run(tab.page).response["violations"]
    return [(rule["id"], node["html"][:160]) for rule in found for node in rule["nodes"]]


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_axe_finds_nothing_and_all_fits_in_any_language_or_theme(tab, key):
    tab.open(f"lesson={key}").finished()
    if key in WITH_EXERCISES:
        tab.page.locator("#glossary summary").click()
        tab.page.locator("#code summary").click()
    for lang in LANGUAGES:
        for theme in "light", "dark":
            tab.ask("prefer", "lang", lang).ask("prefer", "theme", theme).finished()
            assert (lang, theme, violations(tab), tab.overflowing()) == (lang, theme, [], [])


@pytest.mark.parametrize("name", ["columns", "replay", "file"])
def test_nor_in_the_other_views_of_a_table(tab, name):
    assert violations(tab.open(f"lesson=explain&tab={name}&mode=present").finished()) == []


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_a_phone_needs_no_sideways_scrolling(tab, key):
    tab.page.set_viewport_size({"width": 390, "height": 800})
    tab.open(f"lesson={key}")
    for lang in LANGUAGES:
        tab.ask("prefer", "lang", lang).finished()
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
        assert (lang, tab.overflowing()) == (lang, [])


def test_another_language_keeps_the_state_and_mirrors_all_but_the_plots(tab):
    tab.open().press("Pick one from the middle", "Cut once")
    plots, left = tab.picture()[1], tab.button("Cut once").bounding_box()["x"]
    tab.page.get_by_role("combobox", name="Language").select_option("fa")
    expect(tab.page.locator("html")).to_have_attribute("dir", "rtl")
    expect(tab.status).to_contain_text("\u2066−1.58\u2069")
    assert tab.page.locator('[data-action="cut_once"]').bounding_box()["x"] > 1000 > left
    assert tab.ready().layers("plane", "Scatter") == plots["plane"][2:3] + plots["plane"][-1:]
    assert tab.pixel("plane", -5, 0) < tab.pixel("plane", 5, 0)
    assert "lang=fa" in tab.link()


def test_a_point_is_picked_and_dragged_by_keyboard(tab):
    X, keyboard = Cuts().points.X, tab.open().page.keyboard
    tab.page.get_by_role("spinbutton", name="Point number").press("ArrowDown")
    expect(tab.status).to_contain_text("Point 27 ")

    tab.page.get_by_role("radio", name="Pick", exact=True).focus()
    keyboard.press("Tab")
    plot = tab.page.get_by_role("application", name="A plot of 30 points")
    expect(plot).to_be_focused()
    (x0, y0), (x, y) = tab.pixel("plane", 0, 0), tab.pixel("plane", *X[25])
    for keys, pixels in (("ArrowLeft", "ArrowRight"), x - x0), (("ArrowUp", "ArrowDown"), y - y0):
        for _ in range(round(abs(pixels) / 8)):
            keyboard.press(keys[pixels > 0])
    keyboard.press("Enter")
    expect(tab.status).to_contain_text("Point 26 ")
    for _ in range(4):
        keyboard.press("Shift+ArrowRight")
        tab.ready()
    assert tab.layers("plane", "Scatter")[-1]["x"][0] > X[25, 0] + 0.6


def test_reduced_motion_stops_transitions_and_smooth_scrolling(new_tab, address):
    page = new_tab(address, reduced_motion="reduce").open("lesson=subsample").page
    expect(page.locator(".cause-bar i").first).to_have_css("transition-duration", "0s")
    expect(page.locator("html")).to_have_css("scroll-behavior", "auto")

"""A lecture with only a clicker, and the speaker's window."""

import pytest
from playwright.sync_api import expect

from iforest_lab.ui.tours.plans import TOURS
from tests.browser.test_for_everyone import violations

pytestmark = pytest.mark.slow


def press(tab, key, times=1):
    for _ in range(times):
        tab.page.keyboard.press(key)
    return tab.finished()


def menu(tab):
    tab.page.locator("#tour-button").click()
    return tab


def open_notes(tab):
    with tab.page.expect_popup() as opened:
        menu(tab).page.locator('[data-tool="notes"]').click()
    return opened.value


def lead_with_notes(tab):
    """From the end of the stop "middle". The static site's test does the same."""
    notes = open_notes(tab)
    expect(notes.get_by_role("heading", level=1)).to_have_text("Guess the count for the middle")
    notes.keyboard.press("PageDown")
    expect(tab.status).to_contain_text("This one tree")
    expect(notes.get_by_role("main")).to_contain_text("The answer: Now and then")
    tab.link()
    tab.page.reload()
    tab.page.locator(".lab").wait_for(timeout=120_000)
    press(tab.ready(), "PageDown", 2)
    expect(notes.get_by_role("main")).to_contain_text("After 2 trees")
    expect(notes.get_by_role("alert")).to_be_hidden()
    return notes


def test_a_clicker_alone_goes_through_the_longest_tour(tab):
    tab.open("tour=50&mode=present").finished()
    for scene in TOURS["50"].scenes:
        assert tab.page.locator(".lab").get_attribute("data-link").endswith(f"&at={scene.name}")
        expect(tab.page.locator(f".stage.{scene.stop.lesson_key}")).to_be_visible()
        assert tab.overflowing() == [], scene.name
        press(tab, "PageDown")


def test_page_up_and_a_reload_restore_the_picture_and_no_quick_click_is_lost(tab):
    before = tab.open("tour=50&at=drag.2&mode=present").finished().picture()
    assert press(tab, "PageDown", 13).link().endswith("at=gap.1")
    assert press(tab, "PageUp", 13).picture() == before
    tab.link()
    tab.page.reload()
    assert tab.finished().picture() == before


def test_the_notes_follow_and_lead_their_own_tab_only(new_tab, address):
    tab = new_tab(address).open("tour=15&at=middle.2&mode=present")
    other = type(tab)(tab.page.context.new_page(), address).open("tour=5&mode=present")
    notes = lead_with_notes(tab)
    assert other.link().endswith("at=payment")
    assert violations(type(tab)(notes, address)) == []

    notes.get_by_role("button", name="Walk along the score curve").click()
    expect(tab.status).to_contain_text("A mean depth of 0.00")
    tab.ask("prefer", "lang", "fa")
    expect(notes.locator("html")).to_have_attribute("dir", "rtl")
    tab.ask("tour", "end")
    notes.reload()
    expect(notes.get_by_role("alert")).to_be_visible()


def test_a_lecturer_makes_mends_and_shares_a_tour(new_tab, address):
    tab = new_tab(address, permissions=["clipboard-read", "clipboard-write"])
    page = menu(tab.open("lesson=score&depth=2")).page
    tab.press("Add what is on screen")
    page.keyboard.press("Escape")
    tab.visit("The forest")
    listed = menu(tab).page.get_by_role("textbox", name="Your own tour")
    first = listed.input_value()
    listed.fill(f"{first}\n?lesson=cuts&cut=99")
    tab.press("Start this tour")
    expect(page.get_by_text("“99” cannot be used for cut")).to_be_visible()
    assert violations(tab) == []

    listed.fill(f"{first}\n?lesson=streams +1 Watch the alarm")
    tab.press("Start this tour")
    expect(listed).to_be_hidden()
    menu(press(tab, "PageDown")).press("Copy the tour’s link")
    expect(page.get_by_text("Link copied")).to_be_visible()

    colleague = new_tab(address)
    colleague.page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(colleague.ready().status).to_contain_text("A mean depth of 2.00")
    assert "Watch the alarm" in menu(colleague).page.locator("#tour-list").input_value()


def test_a_lessons_own_button_and_a_detour_leave_the_tour_waiting(tab):
    tab.open("tour=50&at=half.1&mode=present").finished()
    tab.page.locator('.stage [data-action="advance"]').click()
    assert "belief=contamination" in tab.link()
    menu(tab).page.get_by_role("combobox", name="Make a detour…").select_option("score")
    tab.press("Back to the tour", "Next scene")
    assert tab.link().endswith("at=ghosts")


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_a_tour_and_its_menu_fit_a_phone(tab, lang):
    tab.page.set_viewport_size({"width": 390, "height": 800})
    menu(tab.open(f"tour=50&at=trees&mode=present&lang={lang}"))
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
    assert tab.page.locator("#tours").evaluate("(menu) => menu.scrollWidth <= menu.clientWidth")
    assert violations(tab) == []

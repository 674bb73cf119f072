"""In front of a class, and alone."""

import sys

import pytest
from playwright.sync_api import expect

from iforest_lab.lessons import CURRICULUM
from tests.browser.driver import serving
from tests.browser.test_explain import upload
from tests.iforest_lab.files import ORDERS

pytestmark = pytest.mark.slow

CLASS = "--classroom", "--host", "127.0.0.1", "--port", "0"
TWO_SEATS = """
from iforest_lab import cli
from iforest_lab.serving import classroom
classroom.MAX_VISITORS = 2
cli.main()
"""


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_presenter_mode_fits_the_screen_and_a_clicker_steps_the_lesson(tab, key):
    before = tab.open(f"lesson={key}&mode=present").finished().link()
    assert tab.page.evaluate("document.documentElement.scrollHeight") <= 720
    assert tab.overflowing() == []
    tab.page.keyboard.press("PageDown")
    assert tab.finished().link() != before
    assert "mode=present" in tab.link()


def test_theme_and_mode_keep_the_state_and_reset_clears_it(tab):
    start = tab.open().status.inner_text()
    tab.press("Pick one from the middle", "Cut once")
    sentence, light = tab.status.inner_text(), tab.layers("tree", "Scatter")[0]
    tab.press("Dark theme", "Presenter mode")
    expect(tab.status).to_have_text(sentence)
    expect(tab.button("Presenter mode")).to_be_focused()
    dark = tab.layers("tree", "Scatter")[0]
    assert dark["x"] == light["x"]
    assert not set(dark["fill_color"]) & set(light["fill_color"])
    tab.press("Reset")
    expect(tab.status).to_contain_text(start)
    expect(tab.button("Just show me")).to_be_visible()
    assert "theme=dark&mode=present" in tab.link()


def test_the_link_is_copied(new_tab, address):
    tab = new_tab(address, permissions=["clipboard-read", "clipboard-write"]).open("lesson=forest")
    tab.press("Grow to 10", "Copy link")
    expect(tab.page.get_by_text("Link copied")).to_be_visible()
    assert "trees=10" in tab.page.evaluate("navigator.clipboard.readText()")


def test_progress_is_remembered_in_the_browser(tab):
    link = tab.open().page.get_by_role("link", name="Cut by cut")
    tab.press("It is the furthest from the mean", "The number of cuts from the root to its leaf")
    expect(tab.page.get_by_text("Not quite. Nothing is searched for")).to_be_visible()
    expect(link).not_to_have_attribute("title", "complete")
    tab.press("A random threshold is likely to fall in the empty space around it")
    tab.open("lesson=score")
    expect(link).to_have_attribute("title", "complete")


def test_a_class_is_invited_and_its_visitors_are_kept_apart_and_bounded(new_tab):
    with serving(*CLASS, command=(sys.executable, "-c", TWO_SEATS)) as address:
        one, other = (new_tab(address).open("lesson=explain").finished() for _ in range(2))
        one.press("Join")
        expect(one.page.get_by_text(address)).to_be_visible()
        one.page.keyboard.press("Escape")

        upload(one, "orders.csv", ORDERS.encode())
        expect(one.status).to_contain_text("of 40")
        upload(other, "big.csv", b"1,2\n" * 600_000)
        expect(other.page.get_by_text("larger than the limit of 2 MB")).to_be_visible()
        expect(other.status).to_contain_text("of 250")

        late = new_tab(address, watched=False).page
        late.goto(address)
        expect(late.get_by_text("The lab is full")).to_be_visible()
        for page in one.page, other.page, late:
            page.close()

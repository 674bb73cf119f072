"""What holds for every lesson: navigation, links, tabs and the connection."""

import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import label
from tests.browser.driver import serving
from tests.iforest_lab.visits import WITH_EXERCISES

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_a_lesson_fits_the_screen_and_its_link_brings_back_each_thing_to_try(tab, key):
    tab.open(f"lesson={key}").finished()
    expect(tab.status).to_be_in_viewport(ratio=1)
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 1280

    tries = tab.page.locator(".tries button")
    assert tries.count() >= 2 or key not in WITH_EXERCISES
    for number in range(tries.count()):
        tries.nth(number).click()
        tab.finished().stop()
        picture = tab.picture()
        tab.page.goto(tab.link())
        assert tab.finished().picture() == picture


def test_the_next_button_leads_through_all_lessons_without_a_reload(tab):
    tab.open(f"lesson={CURRICULUM.keys[0]}").page.evaluate("window.same = true")
    for key in CURRICULUM.keys[1:]:
        tab.page.get_by_role("link", name="Next:").press("Enter")
        expect(tab.page).to_have_title(re.compile(f"^{re.escape(label(f'{key}.name'))}"))
        expect(tab.ready().page.get_by_role("heading", level=1)).to_be_focused()
    assert tab.page.evaluate("window.same")


def test_a_lesson_keeps_its_place_and_back_returns_to_it(tab):
    tab.open().press("Pick one from the middle", "Cut once", "Cut once")
    picture = tab.picture()
    tab.visit("The score")
    tab.visit("Cut by cut")
    assert tab.picture() == picture
    tab.visit("The forest")
    tab.page.go_back()
    expect(tab.status).to_contain_text("Cut 2 fell")
    assert tab.ready().picture() == picture


def test_a_bad_value_in_a_link_gives_a_notice_as_text_and_the_default(tab):
    tab.open("seed=<img src=x>&tree=2")
    notice = tab.page.get_by_role("main").get_by_role("alert")
    expect(notice).to_contain_text("“<img src=x>” for seed")
    assert re.search("seed=0&.*tree=2", tab.link())
    tab.press("Dismiss")
    expect(notice).to_have_count(0)


def test_a_refused_number_is_explained_and_put_back(tab):
    field = tab.open("lesson=algorithm").page.get_by_role("spinbutton", name="Trees")
    field.fill("99")
    field.press("Enter")
    expect(tab.page.get_by_role("main").get_by_role("alert")).to_contain_text("from 1 to 5")
    expect(field).to_have_value("3")


def test_two_tabs_share_nothing(new_tab, address):
    one, other = new_tab(address).open(), new_tab(address).open()
    untouched = other.picture()
    one.press("Randomize", "Pick one from the middle", "Cut once")
    other.press("Cut once", "Step back")
    assert other.picture() == untouched != one.picture()


def test_the_lab_works_under_another_loopback_name(new_tab, address):
    tab = new_tab(address.replace("127.0.0.1", "localhost")).open()
    tab.press("Cut once")
    expect(tab.status).to_contain_text("Cut 1 fell")


def test_a_dropped_connection_is_shown_and_recovers(new_tab):
    with serving() as address:
        tab = new_tab(address, watched=False).open()
        tab.press("Pick one from the middle", "Cut once")
        picture = tab.picture()
    banner = tab.page.get_by_text("The connection to the lab was lost")
    expect(banner).to_be_visible()
    with serving("--port", str(urlsplit(address).port)):
        expect(banner).to_be_hidden(timeout=15_000)
        assert tab.ready().picture() == picture
        tab.press("Cut once")
        expect(tab.status).to_contain_text("Cut 2 fell")


FAULTY = """
from iforest_lab.cli import main
from iforest_lab.lessons.cuts.view import CutsView
draw = CutsView.draw
CutsView.draw = lambda view, lesson: 1 / (1 - lesson.cut) and draw(view, lesson)
main()
"""


def test_a_fault_in_drawing_is_owned_up_to_and_the_page_carries_on(new_tab):
    with serving(command=(sys.executable, "-c", FAULTY), stderr=subprocess.DEVNULL) as address:
        tab = new_tab(address, watched=False).open()
        tab.press("Cut once")
        expect(tab.page.get_by_text("The lab could not draw this.")).to_be_visible()
        tab.press("Cut once")
        assert "&cut=2" in tab.link()


# The socket connects as usual, but the page hears of it only when `letIn` is called.
LATE_SOCKET = """window.WebSocket = class extends WebSocket {
    set onopen(tell) { this.addEventListener("open", () => (window.letIn = tell)) }
}"""


def test_the_picture_needs_no_socket_and_an_early_press_is_heard_and_then_carried_out(
    new_tab, address
):
    tab = new_tab(address)
    tab.page.add_init_script(LATE_SOCKET)
    tab.page.goto(f"{address}?lesson=cuts&cut=1")
    tab.page.wait_for_function("window.letIn && window.Bokeh?.index.roots[2]?.has_finished()")
    assert len(tab.layers("plane", "Scatter")[0]["x"]) == 30
    canvas = tab.page.locator("#plot-plane canvas").first.element_handle()
    box = canvas.bounding_box()

    tab.button("Cut once").click()
    expect(tab.button("Cut once")).to_have_attribute("data-pending", "")
    expect(tab.page.get_by_text("Growing the forest…")).to_be_visible()
    expect(tab.status).to_contain_text("Cut 1 fell")
    tab.page.evaluate("letIn()")
    expect(tab.ready().status).to_contain_text("Cut 2 fell")
    expect(tab.button("Cut once")).not_to_have_attribute("data-pending", "")
    assert canvas.bounding_box() == box


FIRST_SOCKET_FAILS = """window.WebSocket = class extends WebSocket {
    constructor(address, protocols) {
        super(window.hasTried ? address : address.replace("/ws", "/nowhere"), protocols)
        window.hasTried = true
    }
}"""


def test_a_socket_that_does_not_open_is_tried_again_without_a_reload(new_tab, address):
    tab = new_tab(address, watched=False)
    tab.page.add_init_script(FIRST_SOCKET_FAILS)
    tab.page.goto(f"{address}?lesson=cuts&cut=1")
    tab.button("Cut once").click()
    expect(tab.ready().status).to_contain_text("Cut 2 fell")
    expect(tab.page.get_by_text("The connection to the lab was lost")).to_be_hidden()

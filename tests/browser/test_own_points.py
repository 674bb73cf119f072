"""Bringing points and editing them, with a mouse, a finger and the Back button."""

import pytest
from playwright.sync_api import expect

from iforest_lab.lessons.cuts.state import Cuts

pytestmark = pytest.mark.slow

X = Cuts().points.X


def star(tab):
    marks = tab.ready().layers("plane", "Scatter")[-1]
    return *marks["x"], *marks["y"]


def test_pasted_points_go_on_to_the_next_lesson_and_outlast_a_reload(tab):
    tab.open("lesson=cuts").press("Bring your own…")
    tab.page.get_by_role("textbox").fill("$$a$$\tcost\n1\t$5\n2\t$9\n40\t$7\n3\t$6")
    tab.press("Use the pasted points")
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    expect(tab.status).to_contain_text("shares the plane with 3 others")
    tab.visit("The forest")
    tab.page.goto(tab.link())
    assert tab.ready().layers("plane", "Scatter")[0]["x"] == [1, 2, 40, 3]
    names = "(view) => [view.model.below[0], view.model.left[0]].map((a) => a.axis_label.text)"
    assert tab.in_plot("plane", names) == ["$$a$$", "cost ($)"]


def test_back_restores_edits_that_were_set_aside(tab):
    tab.open("lesson=cuts&tool=add").click_at("plane", 6.5, 4.5)
    expect(tab.status).to_contain_text("with 30 others")
    tab.press("Randomize")
    expect(tab.page.get_by_role("alert")).to_contain_text("set aside")
    tab.link()
    tab.page.go_back()
    expect(tab.status).to_contain_text("with 30 others")


@pytest.mark.parametrize(("tool", "others"), [("add", 30), ("delete", 28)])
def test_a_double_click_edits_once(tab, tool, others):
    crowded = X[Cuts().points.middle[0]]
    tab.open(f"lesson=cuts&tool={tool}").page.mouse.dblclick(*tab.pixel("plane", *crowded))
    expect(tab.ready().status).to_contain_text(f"with {others} others")


def test_a_long_press_is_a_click_and_can_become_a_drag(tab):
    protocol = tab.open("lesson=cuts").page.context.new_cdp_session(tab.page)

    def mouse(kind, place, seconds, buttons):
        x, y = tab.pixel("plane", *place)
        event = {"type": kind, "x": x, "y": y, "button": "left", "buttons": buttons}
        protocol.send("Input.dispatchMouseEvent", event | {"timestamp": 2e9 + seconds})

    mouse("mousePressed", X[26], 0, 1)
    mouse("mouseReleased", X[26], 2, 0)
    expect(tab.status).to_contain_text("Point 27 shares")
    mouse("mousePressed", X[26], 4, 1)
    mouse("mouseMoved", (6, 5), 6, 1)
    mouse("mouseReleased", (6, 5), 7, 0)
    assert star(tab) == pytest.approx((6, 5), abs=0.1)


def test_a_finger_drags_a_point_and_scrolls_from_anywhere_else(new_tab, address):
    tab = new_tab(address, has_touch=True, viewport={"width": 390, "height": 700})
    tab.open("lesson=cuts")

    def swipe(*places):
        tab.swipe(*(tab.pixel("plane", *place) for place in places))

    swipe(Cuts().x, (5, 5))
    assert star(tab) == pytest.approx((5, 5), abs=0.15)
    assert tab.page.evaluate("scrollY") == 0
    swipe((-6.8, -5), (-6.8, 4))
    tab.page.wait_for_function("scrollY > 0")


def test_a_number_that_is_being_typed_outlasts_an_animation(tab):
    field = tab.open("lesson=algorithm").page.get_by_role("spinbutton", name="Rows per tree")
    tab.press("Play")
    field.fill("8")
    expect(tab.status).to_contain_text("The column drawn is")
    expect(field).to_have_value("8")
    field.press("Enter")
    expect(tab.status).to_contain_text("= 8 rows")

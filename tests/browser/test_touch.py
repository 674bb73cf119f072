"""A phone, driven by real touch events."""

import pytest
from playwright.sync_api import expect

from iforest_lab.lessons.cuts.state import Cuts

pytestmark = pytest.mark.slow


@pytest.fixture
def phone(new_tab, address):
    return new_tab(address, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 700})


def test_taps_guess_pick_a_point_and_cut_with_the_picture_in_view(phone):
    phone.open("lesson=cuts&ask=1").page.locator("#question button").first.tap()
    expect(phone.page.locator("#question")).to_contain_text("You guessed")
    plane = phone.page.locator("#plot-plane")
    plane.evaluate("(plot) => plot.scrollIntoView({ block: 'start', behavior: 'instant' })")
    phone.page.touchscreen.tap(*phone.ready().pixel("plane", *Cuts().points.X[26]))
    expect(phone.status).to_contain_text("Point 27 shares")

    button = phone.button("Cut once").bounding_box()
    phone.page.touchscreen.tap(button["x"] + 20, button["y"] + button["height"] / 2)
    expect(phone.status).to_contain_text("Cut 1 fell")
    expect(plane).to_be_in_viewport(ratio=0.99)


def test_a_finger_moves_a_slider_and_not_the_page(phone):
    slider = phone.open("lesson=score").page.locator('[data-set="depth"]')
    slider.evaluate("(slider) => slider.scrollIntoView({ block: 'center', behavior: 'instant' })")
    track, scrolled = slider.bounding_box(), phone.page.evaluate("scrollY")
    left, length, y = track["x"] + 10, track["width"] - 20, track["y"] + track["height"] / 2
    per_cut = length / float(slider.get_attribute("max"))
    phone.swipe((left + 3 * per_cut, y), (left + 12 * per_cut, y - 6))
    expect(phone.status).to_contain_text(f"{float(slider.input_value()):.2f}")
    assert float(slider.input_value()) == pytest.approx(12, abs=0.3)
    assert phone.page.evaluate("scrollY") == scrolled


def test_taps_alone_lead_through_the_opening_story(phone):
    page = phone.page
    page.goto(phone.address)
    phone.ready().button("17:05 $142").tap()
    expect(phone.status).to_contain_text("Yours is the largest")
    for _ in range(20):
        if not page.locator(".ways").count():
            page.locator(".onward button:not(.back)").tap()
            phone.ready()
    page.get_by_role("link", name="Learn it").tap()
    expect(page.locator(".stage.cuts")).to_be_visible()

"""The opening story, as a visitor meets it."""

import pytest
from playwright.sync_api import expect

from iforest_lab.lessons.start.state import SCENES
from iforest_lab.messages.preferences import LANGUAGES
from tests.browser.test_for_everyone import violations

pytestmark = pytest.mark.slow


def test_a_bare_address_leads_to_the_first_plots_by_keyboard(tab):
    page = tab.page
    page.goto(tab.address)
    tab.ready().button("17:05 $142").press("Enter")
    expect(tab.status).to_contain_text("Yours is the largest")
    tab.button("Play twenty questions").focus()
    for _ in range(20):
        if not page.locator(".ways").count():
            page.keyboard.press("Enter")
            tab.ready()
    page.get_by_role("link", name="Learn it").press("Enter")
    expect(page.locator(".stage.cuts")).to_be_visible()
    assert tab.ready().layers("plane", "Scatter")


def test_the_dots_travel_and_the_games_add_up_by_themselves(tab):
    tab.open("lesson=start&scene=ordinary_game&asked=6")
    tab.page.locator(".lab").evaluate("""(lab) => {
        window.moved = new Set()
        lab.addEventListener("transitionrun", ({ target, propertyName }) =>
            propertyName === "left" && moved.add(target))
    }""")
    tab.press("See why")
    tab.page.wait_for_function("moved.size === 16")
    tab.press("Cut out the ordinary one", "Play 100 games")
    expect(tab.status).to_contain_text("$134 at 02:50 comes first")


@pytest.mark.parametrize(
    ("way", "link"),
    [("Teach it", "lesson=cuts&ask=1&theme=dark&mode=present"), ("Explain my", "lesson=explain")],
)
def test_the_other_ways_on_need_no_reload(tab, way, link):
    tab.open("lesson=start&scene=onward&theme=dark").page.evaluate("window.same = true")
    tab.page.get_by_role("link", name=way).click()
    assert link in tab.finished().link()
    assert tab.page.evaluate("window.same")


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(
    ("width", "height", "mode"), [(390, 700, "study"), (1024, 640, "study"), (1280, 720, "present")]
)
def test_words_picture_and_button_are_on_the_screen_together(tab, lang, width, height, mode):
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.open(f"lesson=start&pick=1&scene=answer&lang={lang}&mode={mode}")
    board, button = tab.page.locator(".board"), tab.page.locator(".onward button").first
    while board.count():
        for part in tab.status, board, button:
            expect(part).to_be_in_viewport(ratio=0.99)
        picture, place = board.bounding_box(), button.bounding_box()
        assert width > 1000 or picture["y"] + picture["height"] <= place["y"]
        assert tab.overflowing() == []
        tab.ask("advance", 1)


@pytest.mark.parametrize(("lang", "theme"), [("en", "light"), ("ar", "dark")])
def test_axe_finds_nothing_in_any_scene(new_tab, address, lang, theme):
    tab = new_tab(address, reduced_motion="reduce").open(f"lang={lang}&theme={theme}")
    for scene in SCENES:
        asked = int(scene.endswith("game"))
        tab.ask("open", f"?lesson=start&pick=2&scene={scene}&asked={asked}")
        assert (scene, violations(tab), tab.overflowing()) == (scene, [], [])

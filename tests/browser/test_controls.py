"""What every lesson's controls keep and accept: the focus, answers, ticks, keys and digits."""

import pytest
from playwright.sync_api import expect

from iforest_lab.lessons import CURRICULUM
from tests.browser.test_screens import PHONE, ROOM, faults, resize

pytestmark = pytest.mark.slow


def answer(tab, question, option):
    return tab.page.locator(f"""#checks [data-arguments='[{question}, "{option}"]']""")


def pass_checks(tab):
    for question in 1, 2:
        answer(tab, question, "right").click()
    expect(tab.page.locator("[data-passed]")).to_be_visible()


def expect_a_tick(part):
    size = part.evaluate("""(part) => {
        const { content, fontSize } = getComputedStyle(part, "::after")
        return part.checkVisibility() && content.includes("✓") ? parseFloat(fontSize) : 0
    }""")
    assert size >= 9


def test_answers_outlast_back_and_reload_but_not_a_reset(tab):
    chosen = tab.open("lesson=cuts").page.locator('#checks [aria-pressed="true"]')
    answer(tab, 1, "right").click()
    answer(tab, 2, "wrong1").click()
    expect(chosen).to_have_count(2)
    given = chosen.all_inner_texts()
    tab.link()
    tab.visit("The forest")
    tab.link()
    expect(chosen).to_have_count(0)
    for travel in tab.page.go_back, tab.page.reload:
        travel()
        expect(chosen).to_have_text(given)
    tab.ready().page.locator('[data-action="reset"]').click()
    expect(chosen).to_have_count(0)
    tab.page.reload()
    assert tab.ready().page.locator('#checks [aria-pressed="true"]').count() == 0


def test_the_focus_stays_near_as_the_question_comes_and_goes(tab):
    page = tab.open("lesson=cuts&ask=1").page
    tab.button("Just show me").press("Enter")
    expect(tab.button("Dismiss")).to_be_visible()
    expect(page.locator("#question :focus")).to_have_count(1)
    tab.button("Dismiss").press("Enter")
    expect(page.locator(".lede")).to_be_focused()
    tab.ask("cut_once")
    expect(page.locator(".lede")).to_be_focused()
    page.keyboard.press("Tab")
    expect(tab.button("Pick an outlier")).to_be_focused()
    expect(page.locator(".lede")).not_to_have_attribute("tabindex", "-1")


def test_the_focus_outlasts_cancel_and_the_end_of_the_work(new_tab, address):
    tab = new_tab(address).hold_work()
    page = tab.open("lesson=noise&seed=4711").page
    tab.button("Cancel").press("Enter")
    resume = page.locator('[data-action="cancel"][data-arguments="[false]"]')
    expect(resume).to_be_focused()
    tab.hold_work(False).page.keyboard.press("Enter")
    tab.finished()
    expect(page.locator(".progress")).to_have_count(0)
    expect(page.locator(".stage :focus")).to_have_count(1)


def test_the_focus_outlasts_a_notice(tab):
    tab.open("lesson=cuts&seed=x").button("Dismiss").press("Enter")
    expect(tab.page.locator(".notices")).to_have_count(0)
    expect(tab.page.locator(".lab :focus")).to_have_count(1)


def test_arrow_keys_move_the_mean_depth_by_half_a_cut(tab):
    slider = tab.open("lesson=score&depth=3.2").page.locator('[data-set="depth"]')
    for key, depth in [
        ("ArrowRight", "3.50"),
        ("ArrowUp", "4.00"),
        ("Shift+ArrowRight", "4.01"),
        ("ArrowLeft", "4.00"),
        ("ArrowLeft", "3.50"),
        ("Home", "0.00"),
        ("ArrowLeft", "0.00"),
    ]:
        slider.press(key)
        expect(tab.ready().page.locator(".formula .live").first).to_have_text(depth)


@pytest.mark.parametrize(
    ("query", "name", "typed", "field"),
    [
        ("lesson=score&lang=fa", "n", "۱۲۸", "&n=128&"),
        ("lesson=score&lang=ar", "n", "١٬٠٠٠", "&n=1000&"),
        ("lesson=explain&by=score", "score", "۰٫۶۵", "&score=0.65&"),
    ],
)
def test_a_number_field_takes_arabic_and_persian_digits(tab, query, name, typed, field):
    tab.open(query).finished().page.locator(
        f'[type="number"][data-set="{name}"]'
    ).first.select_text()
    tab.page.keyboard.type(typed)
    tab.page.keyboard.press("Enter")
    assert field in tab.link()


def test_ticks_show_at_every_size_and_leave_the_header_as_it_was(tab):
    header = tab.open("lesson=cuts").page.locator("header")
    sizes = (1280, 720), ROOM[0], PHONE
    heights = [resize(tab, *size) and header.bounding_box()["height"] for size in sizes]
    others = [key for key in CURRICULUM.keys if key not in ("start", "cuts")]
    remember = (
        "(keys) => keys.forEach((key) => localStorage.setItem(`iforest-lab/passed/${key}`, 1))"
    )
    tab.page.evaluate(remember, others)
    pass_checks(tab)
    for size, height in zip(sizes, heights, strict=True):
        assert (faults(resize(tab, *size)), header.bounding_box()["height"]) == ([], height)
        for link in header.locator('a:not([data-lessons="start"])').all():
            expect_a_tick(link)
    tab.ask("visit", "pitfalls")
    expect_a_tick(header.get_by_role("link", name="The idea"))


def test_an_embed_shows_its_tick_and_has_a_way_back(tab):
    resize(tab.open("lesson=family&mode=embed"), *PHONE)
    pass_checks(tab)
    expect_a_tick(tab.page.locator("h1"))
    tab.page.locator('.timeline a[href*="lesson=streams"]').first.click()
    expect(tab.page.locator(".stage.streams")).to_be_visible()
    assert faults(tab.finished()) == []
    tab.page.locator('.tools [data-action="visit"]').click()
    expect(tab.page.locator(".stage.family")).to_be_visible()

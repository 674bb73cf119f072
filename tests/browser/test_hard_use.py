"""A restless learner, who presses things at random without waiting."""

import random

import pytest

from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages.preferences import LANGUAGES

pytestmark = pytest.mark.slow

# Works one of the page's controls, chosen by two numbers from 0 to 1, the moment it is called.
FIDGET = """(lab, [which, how]) => {
    const all = [...lab.querySelectorAll(`:is(.stage, .below) :is(button, select, input)`)]
        .filter((e) => e.offsetParent && e.type !== "file" && !/download/.test(e.dataset.action))
    const control = all[Math.floor(which * all.length)]
    const { min, max } = control
    if (control.options) control.selectedIndex = Math.floor(how * control.options.length)
    else if (control.type === "text") control.value = how < 0.3 ? "x" : how * 100
    else if (max) control.value = Math.round(+min + how * 1.1 * (max - min))
    else return control.click()
    for (const kind of ["input", "change"])
        control.dispatchEvent(new Event(kind, { bubbles: true }))
}"""

ON_A_PLOT = """(lab, [x, y]) => Boolean(
    lab.getRootNode().elementFromPoint(x, y)?.closest("[role=application]"))"""


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_nothing_raises_or_freezes_and_picture_and_text_match_the_link(tab, key):
    rng, lab = random.Random(key), tab.open(f"lesson={key}").page.locator(".lab")
    for press in range(45):
        lab.evaluate(FIDGET, [rng.random(), rng.random()])
        place = [rng.uniform(300, 1200), rng.uniform(250, 550)]
        if press % 3 == 0 and lab.evaluate(ON_A_PLOT, place):
            tab.page.mouse.click(*place)
        if press == 15:
            tab.ask("prefer", "lang", rng.choice(LANGUAGES[1:]), wait=False)
        if press in (25, 28):
            tab.ask("visit", key if press == 28 else rng.choice(CURRICULUM.keys), wait=False)
    tab.ask("visit", key).ask("cancel", False).finished()

    before = tab.status.inner_text(), tab.picture()[1]
    tab.page.goto(tab.link())
    assert (tab.finished().status.inner_text(), tab.picture()[1]) == before


def test_quick_changes_of_lesson_and_theme_are_all_answered(tab):
    rng = random.Random(1)
    tab.open("lesson=family")
    for _ in range(24):
        key = rng.choice(CURRICULUM.keys)
        theme = "prefer", "theme", rng.choice(["light", "dark"])
        request = rng.choice([("open", f"?lesson={key}"), ("visit", key), theme])
        tab.ask(*request, wait=rng.random() < 0.6)
    assert "lesson=streams" in tab.ask("open", "?lesson=streams").finished().link()
    assert len(tab.layers("lanes", "Line")[1]["x"]) > 100

"""Writing the algorithm, by keyboard."""

import json

import pytest
from playwright.sync_api import expect

from iforest_lab.lessons.build.state import STEPS
from iforest_lab.messages.preferences import LANGUAGES
from tests.browser.test_explain import download

pytestmark = pytest.mark.slow


def test_a_wrong_line_and_then_the_right_one_are_run_and_the_notebook_is_saved(tab):
    tab.open("lesson=build").button("np.flatnonzero(varies)[0]").press("Enter")
    expect(tab.finished().status).to_contain_text("speed is never cut")
    cuts = tab.layers("tree", "Segment")[0]
    assert cuts["x0"] == cuts["x1"] != []

    tab.page.keyboard.press("Shift+Tab")
    tab.page.keyboard.press("Enter")
    expect(tab.finished().status).to_contain_text("Yes.")
    expect(tab.button("key.choose_column(varies)")).to_be_focused()
    tab.press("Next")
    expect(tab.page.locator(".task .listing")).to_contain_text("column = key.choose_column(varies)")

    tab.press("Notebook")
    assert json.loads(download(tab, "Download the notebook"))["nbformat"] == 4


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_step_fits_a_projector(tab, lang):
    tab.open(f"lesson=build&picks=abbbcbaaab&mode=present&lang={lang}")
    for step in STEPS:
        assert (step, tab.ask("set", "step", step).finished().overflowing()) == (step, [])

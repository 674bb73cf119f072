"""The lesson on sub-sampling, as a learner uses it."""

import pytest
from playwright.sync_api import expect

from iforest_lab.messages.preferences import LANGUAGES
from tests.browser.test_for_everyone import violations

pytestmark = pytest.mark.slow


def test_the_answer_waits_and_then_the_dials_and_cuts_work_by_keyboard(tab):
    page = tab.open("lesson=subsample").ask("reset").page
    for hidden in ".causes .figures", '[data-plot^="tree"]':
        expect(page.locator(f"{hidden}:visible")).to_have_count(0)
    tab.press("Just show me")
    for name, cause in ("Normal points close by", "swamping"), ("Fellow anomalies", "masking"):
        expect(tab.status).to_contain_text(f"{cause} adds")
        page.get_by_role("slider", name=name).press("Home")
        expect(tab.status).to_contain_text(f"no {cause}")
    tab.button("Cut once").press("Enter")
    expect(tab.status).to_contain_text("Full sample: cut 1")
    for psi in 4096, 256:
        assert len(tab.ready().layers(f"plane_{psi}", "Segment")[0]["x0"]) == 1


def test_a_scene_comes_back_as_it_was_left(tab):
    picture = tab.open("lesson=subsample&cut=3").finished().picture()
    tab.page.get_by_role("radio", name="One anomaly").press("ArrowRight")
    expect(tab.status).to_contain_text("The forest catches")
    tab.finished().page.keyboard.press("ArrowLeft")
    expect(tab.status).to_contain_text("cut 3")
    assert tab.finished().picture() == picture


@pytest.mark.parametrize("fields", ["cut=12&psi=256", "scene=all&preset=paper&line=top"])
def test_the_fullest_states_fit_and_are_accessible_in_each_language(tab, fields):
    tab.open(f"lesson=subsample&{fields}&mode=present")
    for lang in LANGUAGES:
        tab.ask("prefer", "lang", lang).finished()
        assert (lang, tab.overflowing(), violations(tab)) == (lang, [], [])

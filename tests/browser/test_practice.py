"""The five lessons of "In practice", as a learner uses them."""

import os
import re
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from iforest_lab.lessons.pitfalls.beliefs import BELIEFS
from tests.browser.driver import serving
from tests.iforest_lab.mirror import CONTENT, mirror

pytestmark = pytest.mark.slow


def radio(tab, name):
    return tab.page.get_by_role("radio", name=name)


def test_raising_n_adds_a_distance_for_every_point_and_the_costs_part(tab):
    tab.open("lesson=distance&n=512").finished()
    expect(tab.status).to_contain_text("raise n")
    tab.page.get_by_role("slider", name="Points, n").fill("6")
    expect(tab.finished().status).to_contain_text("times as many distances")
    assert len(tab.layers("rays", "Segment")[0]["x0"]) == 2047
    distances, forest = (line["y"] for line in tab.layers("counts", "Line"))
    assert (distances[0] < forest[0], distances[-1] > 2 * forest[-1]) == (True, True)


def test_a_row_is_run_beside_the_papers_and_a_long_run_can_be_cancelled(tab):
    tab.open("lesson=benchmark&data=breastw").finished()
    row = tab.page.get_by_role("row", name=re.compile("^Ionosphere"))
    row.get_by_role("button", name="Run here").click()
    expect(tab.finished().status).to_contain_text("The forest loses")
    cells = row.get_by_role("cell").all_inner_texts()
    assert cells[1:5] == ["0.85", "0.92", "0.89", "0.85"]
    areas = [np.trapezoid(line["y"], line["x"]) for line in tab.layers("roc", "Line")][::-1]
    assert areas == pytest.approx([float(cell) for cell in cells[5:]], abs=0.01)

    radio(tab, "All rows").check()
    tab.ready().button("Shuttle").press("Enter")
    expect(tab.ready().button("Shuttle")).to_be_focused()
    expect(tab.page.get_by_role("progressbar")).to_be_visible()
    tab.press("Cancel")
    expect(tab.finished().status).to_contain_text("was cancelled")


def test_a_bad_download_is_reported_and_a_good_one_is_run(new_tab, tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
    environment.pop("IFOREST_DATA", None)
    with mirror() as server:
        start = "from iforest_lab import cli; from iforest_lab.sets import SETS, Entry; "
        command = sys.executable, "-c", f"{start}SETS['pima'] = {server.entry!r}; cli.main()"
        with serving(command=command, env=environment) as address:
            tab = new_tab(address, watched=False).open("lesson=benchmark&data=pima").finished()
            assert server.requests == 0
            for server.content, said in (b"bad", "wrong checksum"), (CONTENT, "Pima has 768 rows"):
                tab.page.get_by_role("figure").get_by_role("button", name="Download").click()
                expect(tab.finished().status).to_contain_text(said)


def test_each_dial_moves_its_own_picture(tab):
    tab.open("lesson=settings&data=ionosphere&trees=100").finished()
    radio(tab, "Normal rows only").check()
    expect(tab.finished().status).to_contain_text("training on all rows gives")
    normal, mixed = (line["y"][-1] for line in tab.layers("quality", "Line"))
    assert normal > mixed

    radio(tab, "Train on all rows").check()
    radio(tab, "Height limit").check()
    tab.finished().page.get_by_role("slider", name="Limit at scoring").press("Home")
    expect(tab.status).to_contain_text("depth 1, the forest catches 80 of 80 clustered")
    assert tab.layers("side", "Image")[0]["image"]
    radio(tab, "Trees").check()
    assert not tab.finished().layers("side", "Image")[0]["image"]


def test_noise_takes_the_cuts_and_kurtosis_wins_them_back(tab):
    def share_on_noise():
        noise, real = (len(dots["x"]) for dots in tab.finished().layers("trees", "Scatter"))
        return noise / (noise + real)

    tab.open("lesson=noise").page.get_by_role("slider", name="Noise columns").press("End")
    assert share_on_noise() > 0.9
    radio(tab, "Any column").press("ArrowRight")
    assert share_on_noise() < 0.1
    expect(tab.status).to_contain_text("That beats")


def test_an_answer_unlocks_the_experiment_and_scores_are_converted(tab):
    tab.open("lesson=pitfalls").finished()
    expect(radio(tab, "256")).to_be_disabled()
    tab.button("It falls").press("Enter")
    expect(tab.page.get_by_text("Not quite.")).to_be_visible()
    radio(tab.finished(), "256").check()
    expect(tab.status).to_contain_text("At ψ = 256")

    radio(tab, "Libraries").check()
    tab.finished().press("A negative number")
    tab.finished()
    field = tab.page.get_by_role("spinbutton", name="score_samples")
    field.fill("-0.787")
    field.press("Enter")
    expect(tab.page.get_by_role("spinbutton", name="scikit-learn decision")).to_have_value("-0.287")


@pytest.mark.parametrize("lang", ["en", "ar", "fa"])
def test_each_question_and_its_answer_fit_a_laptop(tab, lang):
    tab.page.set_viewport_size({"width": 1280, "height": 720})
    for key in "distance", "benchmark", "settings", "noise":
        assert tab.open(f"lesson={key}&ask=1&lang={lang}").finished().overflowing() == []
        assert tab.ask("predict", "a").finished().overflowing() == []
    tab.open(f"lesson=pitfalls&picks={'a' * len(BELIEFS)}&lang={lang}")
    for belief in BELIEFS:
        assert tab.ask("set", "belief", belief).finished().overflowing() == []


def test_a_plot_shrinks_with_its_slot_when_the_answer_takes_more_room(tab):
    tab.page.set_viewport_size({"width": 1280, "height": 720})
    tab.open("lesson=benchmark&ask=1").finished().ask("predict", "a").finished()
    slot, canvas = tab.page.locator("#plot-roc"), tab.page.locator("#plot-roc canvas").first
    assert canvas.bounding_box()["height"] == pytest.approx(slot.bounding_box()["height"], abs=1)

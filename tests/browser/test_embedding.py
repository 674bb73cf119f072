"""Lessons inside someone else's Panel app, and in JupyterLab with a real kernel."""

import os
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from iforest_lab.lessons.cuts.state import Cuts
from tests.browser.driver import running
from tests.browser.pictures import frames, save_picture, unpainted

pytestmark = pytest.mark.slow

HOST_APP = """
import panel as pn
from bokeh.plotting import figure
import iforest_lab

def app():
    own = figure(name="own", height=120)
    own.scatter([1, 2], [1, 2])
    sampled = iforest_lab.lesson("subsample", scene="all", lang="fa")
    return pn.Column(
        iforest_lab.lesson("cuts", seed=3),
        iforest_lab.lesson("cuts", theme="dark"),
        pn.Row(iforest_lab.lesson("forest"), sampled),
        own,
        sizing_mode="stretch_width",
    )

quiet = {"show": False, "start": False, "verbose": False}
server = pn.serve(app, address="127.0.0.1", title="Their app", **quiet)
server.start()
print(f"http://127.0.0.1:{server.port}/", flush=True)
server.io_loop.start()
"""
CELLS = [
    "import iforest_lab\niforest_lab.lesson('cuts', seed=3)",
    "import panel as pn\npn.Column(iforest_lab.lesson('subsample'), iforest_lab.lesson('score'))",
    "iforest_lab.show([1, 3, 2, 99, 2], port=0)",
]


@pytest.fixture(scope="module")
def host_app(browser):
    with running(sys.executable, "-c", HOST_APP) as address:
        yield address


@pytest.fixture
def jupyter(tmp_path):
    """JupyterLab on loopback, with a notebook and with settings of its own."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    cells = list(map(nbformat.v4.new_code_cell, CELLS))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "lab.ipynb")
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | dict.fromkeys(folders, str(tmp_path / "jupyter"))
    command = sys.executable, "-m", "jupyterlab", *options
    # Jupyter signals whole process groups when it stops, so it gets a group of its own.
    apart = {"cwd": tmp_path, "env": environment, "start_new_session": True}
    with running(*command, **apart, stderr=subprocess.STDOUT) as link:
        yield link.replace("/lab?", "/lab/tree/lab.ipynb?")


def test_lessons_in_a_panel_app_are_independent_and_leave_the_app_alone(new_tab, host_app):
    tab = new_tab(host_app).open().finished()
    one, other, forest = tab.lesson("cuts"), tab.lesson("cuts", 1), tab.lesson("forest")
    untouched = other.status.inner_text()
    one.press("Pick one from the middle", "Cut once")
    expect(one.status).to_contain_text("Cut 1 fell")
    one.click_at("plane", *Cuts(seed=3).points.X[26])
    expect(one.status).to_contain_text("Point 27 shares")
    expect(other.ready().status).to_have_text(untouched)
    assert len(tab.lesson("subsample").layers("curve", "Line")[0]["x"]) == 12

    # Each has its own theme, language and width.
    expect(other.within).to_have_css("background-color", "rgb(20, 23, 31)")
    expect(one.within).to_have_css("background-color", "rgb(250, 249, 246)")
    expect(tab.lesson("subsample").within).to_have_css("direction", "rtl")
    expect(forest.within.locator(".stage")).to_have_css("display", "flex")
    assert tab.overflowing() == []
    assert unpainted(save_picture(one, "svg"), *frames(save_picture(one, "png"))) == []

    page = tab.page
    assert (page.title(), page.url.removesuffix("?ask=0&")) == ("Their app", host_app)
    assert page.evaluate("[document.dir, document.documentElement.style.cssText]") == ["", ""]
    own_glyph = """[...Bokeh.index.all_views()]
        .find((view) => view.selection_glyph && view.parent.model.name === "own").selection_glyph"""
    assert page.evaluate(f"Object.hasOwn({own_glyph}, 'set_data')") is False

    # A tree of the forest is replayed in another lesson, from which there is a way back.
    forest.within.get_by_role("application").last.scroll_into_view_if_needed()
    mark = forest.layers("means", "Scatter")[0]
    forest.click_at("means", mark["x"][0], mark["y"][0])
    tab.lesson("cuts", 2).press("The forest")
    expect(forest.status).to_contain_text("tree")


def test_lesson_and_show_work_in_a_notebook(new_tab, jupyter):
    tab = new_tab("http://127.0.0.1:", watched=False, viewport={"width": 1600, "height": 3000})
    page = tab.page
    page.goto(jupyter)
    page.get_by_role("button", name="Python 3 (ipykernel) | Idle").wait_for(timeout=60_000)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")

    cuts, subsample, score = map(tab.lesson, ("cuts", "subsample", "score"))
    expect(cuts.status).to_contain_text("shares the plane", timeout=60_000)
    cuts.press("Cut once")
    step = Cuts(seed=3).steps[0]
    expect(cuts.status).to_contain_text("Cut 1 fell")
    drawn = cuts.layers("plane", "Segment")[0]
    assert drawn["xy"[step.column] + "0"] == pytest.approx([step.threshold])

    subsample.within.get_by_role("radio", name="The whole data set").check()
    subsample.ready().within.get_by_role("radio", name="ψ = 256").check()
    expect(subsample.status).to_contain_text("Each tree sees 256 rows")
    assert len(subsample.finished().layers("curve", "Line")[0]["x"]) == 12
    # Digits and Enter are also shortcuts of Jupyter.
    field = score.within.get_by_role("spinbutton").first
    field.clear()
    field.press_sequentially("12")
    field.press("Enter")
    expect(score.status).to_contain_text("for 12 rows")

    shown = page.frame_locator("iframe[title='Isolation Forest Lab']")
    page.locator("iframe[title='Isolation Forest Lab']").scroll_into_view_if_needed()
    expect(shown.get_by_role("status")).to_contain_text("Row 4 ranks 1 of 5")

"""The static site, served under a sub-path by a plain file server."""

import gzip
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from iforest_lab.cli import main
from iforest_lab.site import parts
from tests.browser.driver import hosting
from tests.browser.pictures import frames, save_picture, unpainted
from tests.browser.test_explain import download, upload
from tests.browser.test_install import PROJECT
from tests.browser.test_tours import lead_with_notes
from tests.compatibility.test_links import SAMPLES
from tests.compatibility.test_tours import SAMPLES as TOUR_SAMPLES
from tests.iforest_lab.files import workbook
from tests.iforest_lab.visits import html, status, visit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]  # so that it is built once


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("building the site needs npm")
    folder = tmp_path_factory.mktemp("host") / "course" / "lab"
    assert main(["site", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def site(folder):
    with hosting(folder.parents[1]) as address:
        yield f"{address}course/lab/"


def test_it_is_at_most_20_mb_compressed(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= 20e6


def test_every_lesson_shows_what_the_server_shows_and_a_table_never_leaves(new_tab, site):
    tab = new_tab(site)
    page = tab.page
    page.goto(f"{site}?lesson=score")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("heading", name="From depth to score")).to_be_visible()
    page.locator(".lab").wait_for(timeout=120_000)
    page.evaluate("window.same = true")

    for sample in SAMPLES:
        tab.ask("open", sample["link"]).finished()
        expect(tab.status).to_have_text(status(visit(sample["link"])))
        plots = tab.picture()[1].values()
        drawn = any(layer.get("x") or layer.get("image") for plot in plots for layer in plot)
        assert drawn or "data-plot" not in html(visit(sample["link"]))

    tab.ask("open", "?lesson=noise&data=pima").finished()
    expect(tab.status).to_contain_text("is not on this site")
    expect(page.locator('[data-action="download"]')).to_have_count(0)

    tab.ask("visit", "explain").finished()
    sent = []
    page.context.on("request", lambda request: sent.append(request.url))
    upload(tab, "orders.xlsx", workbook())
    expect(tab.status).to_contain_text("amount is 9,480.50", timeout=60_000)
    assert b"5030" in download(tab, "Report")
    assert [url for url in sent if not url.startswith(("blob:", "data:"))] == []
    assert page.evaluate("window.same")
    tab.link()
    page.reload()
    expect(tab.status).to_contain_text("amount is 9,480.50", timeout=120_000)


@pytest.mark.parametrize(
    ("theme", "paper"), [("dark", "rgb(20, 23, 31)"), ("light", "rgb(250, 249, 246)")]
)
def test_the_loading_page_has_the_link_s_theme(new_tab, site, theme, paper):
    page = new_tab(site).page
    page.route("**/worker.js", lambda route: route.fulfill(content_type="text/javascript", body=""))
    page.goto(f"{site}?lesson=score&theme={theme}")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", paper)


def test_tours_and_their_notes_need_no_server(new_tab, site):
    tab = new_tab(site)
    tab.page.goto(f"{site}?tour=15&at=middle.2&mode=present")
    tab.page.locator(".lab").wait_for(timeout=120_000)
    lead_with_notes(tab.ready())
    for sample in TOUR_SAMPLES:
        expect(tab.ask("open", sample["link"]).finished().status).to_contain_text(sample["shows"])
    tab.ask("tour", "make", "?lesson=forest&trees=7")
    expect(tab.status).to_contain_text("After 7 trees")


def test_a_show_of_hands_needs_no_server(new_tab, site):
    tab = new_tab(site)
    tab.page.goto(f"{site}?lesson=cuts&mode=present")
    tab.button("Show of hands").click(timeout=120_000)
    tab.page.get_by_role("textbox").first.fill("12")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".share b")).to_have_text(["12", "0", "0"])
    tab.page.keyboard.press("PageDown")
    expect(tab.page.get_by_text("The answer:")).to_be_visible()


def test_pictures_are_saved(new_tab, site):
    tab = new_tab(site)
    tab.page.goto(f"{site}?lesson=cuts&ask=0")
    tab.page.locator(".lab").wait_for(timeout=120_000)
    assert unpainted(save_picture(tab.ready(), "svg"), *frames(save_picture(tab, "png"))) == []
    assert len({frame.tobytes() for frame in frames(save_picture(tab, "gif"))}) == 4


def test_what_is_missing_is_said_plainly(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main(["site", str(tmp_path / "site")]) == 1
    assert "needs npm" in capsys.readouterr().err
    (tmp_path / "notes.txt").touch()
    assert main(["site", str(tmp_path)]) == 1
    assert "holds other files" in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_an_older_node_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(shutil, "which", lambda program: program)
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: "v24.11.0\n")
    assert main(["site", str(tmp_path)]) == 1
    assert "needs Node.js 26 or later, and this is Node.js 24.11.0" in capsys.readouterr().err
    assert (PROJECT / ".node-version").read_text() == f"{parts.NODE}\n"

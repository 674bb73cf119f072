"""An analyst's way from a file to a report."""

import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import running, serving
from tests.iforest_lab.files import INPUTS, rows_of, workbook

pytestmark = pytest.mark.slow


def upload(tab, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    tab.page.get_by_label("Open a table").set_input_files(file)


def download(tab, button):
    with tab.page.expect_download() as started:
        tab.button(button).click()
    return started.value.path().read_bytes()


def test_from_upload_to_report(tab):
    page = tab.open("lesson=explain").finished().page
    upload(tab, "orders.csv", (INPUTS / "orders-markup.csv").read_bytes())
    expect(tab.status).to_contain_text("5017 ranks 1 of 40. <b>amount</b> is 9,480.50")
    tab.button("5030").first.press("Enter")
    expect(tab.status).to_contain_text("minutes is 71.5")

    minutes = page.get_by_role("textbox", name="What if minutes were")
    minutes.fill("22")
    minutes.press("Enter")
    expect(tab.status).to_contain_text("its score would go from 0.72 to 0.4")
    tab.press("Undo")
    expect(minutes).to_have_value("71.5")

    page.get_by_role("radio", name="Replay").check()
    expect(page.get_by_role("listitem").first).to_contain_text("of 40 rows")
    page.get_by_role("radio", name="Columns").check()
    assert tab.ready().layers("scatter")[-1]["x"] == [71.5]
    page.get_by_role("radio", name="How it was read").check()
    page.get_by_role("checkbox", name="branch").check()
    expect(page.get_by_role("cell", name="Category, by frequency")).to_be_visible()
    page.get_by_role("radio", name="Name the rows by branch").check()
    expect(tab.status).to_contain_text("=1+1 ranks")

    page.get_by_role("radio", name="Top", exact=True).check()
    tab.finished().page.get_by_role("slider", name="The line").press("ArrowLeft")
    expect(page.get_by_text("9 of 40 rows are flagged")).to_be_visible()
    report, saved = download(tab, "Report"), download(tab, "Lab file")
    sentence = tab.status.inner_text()

    assert "5030" not in tab.link()
    page.reload()
    expect(page.get_by_text("A link does not hold an uploaded table")).to_be_visible()
    upload(tab.finished(), "orders.iflab", saved)
    expect(tab.status).to_have_text(sentence)

    page.goto("about:blank")
    page.set_content(report.decode())
    expect(page.get_by_role("article")).to_have_count(9)
    expect(page.get_by_role("heading", name="<img src=x onerror=alert(1)>")).to_be_visible()


def test_a_large_file_goes_both_ways_in_pieces_and_a_bad_one_leaves_it_open(tab):
    X = np.random.default_rng(0).normal(size=(45_000, 4))
    lines = [",".join(map(repr, row)) for row in X.tolist()]
    upload(
        tab.open("lesson=explain&trees=50").finished(),
        "t.csv",
        "\n".join(["a,b,c,d", *lines]).encode(),
    )
    expect(tab.status).to_contain_text("ranks 1 of 45,000", timeout=60_000)
    upload(tab, "empty.csv", b"")
    expect(tab.page.get_by_text("The file is empty.")).to_be_visible()
    assert [float(row["d"]) for row in rows_of(download(tab, "Scored CSV"))] == X[:, 3].tolist()


def test_a_workbook_s_sheet_can_be_chosen(tab):
    upload(tab.open("lesson=explain&tab=file").finished(), "book.xlsx", workbook())
    tab.page.get_by_role("combobox", name="Sheet").select_option("Other")
    expect(tab.status).to_contain_text("ranks 1 of 2")


def test_a_file_from_the_command_line_needs_its_token(new_tab):
    with serving(str(INPUTS / "orders.csv"), "--port", "0") as link:
        address, query = link.split("?")
        tab = new_tab(address).open(query)
        expect(tab.status).to_contain_text("5017 ranks 1 of 40")
        expect(tab.open("lesson=explain").status).to_contain_text("of 250")
        tab.page.close()


def test_show_opens_an_array_from_a_script(new_tab):
    script = "import iforest_lab as lab; lab.show([1, 3, 2, 99, 2], port=0, open_browser=False)"
    with running(sys.executable, "-c", script) as link:
        address, query = link.split("?")
        tab = new_tab(address).open(query)
        expect(tab.status).to_contain_text("Row 4 ranks 1 of 5. column 1 is 99")
        tab.page.close()

"""An analyst's way from a file to a report."""

import re
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from iforest_lab import explain
from tests.browser.driver import running, serving
from tests.iforest_lab.files import INPUTS, rows_of, workbook
from tests.iforest_lab.findings.made_up import machine
from tests.iforest_lab.findings.test_questions import timed

pytestmark = pytest.mark.slow


def upload(tab, name, data, button="Open a table"):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    tab.page.get_by_label(button).set_input_files(file)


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
    page.get_by_role("checkbox", name="branch", exact=True).check()
    expect(page.get_by_text("4 of 6 columns scored")).to_be_visible()
    page.get_by_role("checkbox", name="Name the rows by branch").check()
    expect(tab.status).to_contain_text("5030 · =1+1 ranks")

    page.get_by_role("radio", name="Top", exact=True).check()
    tab.finished().page.get_by_role("slider", name="The line").press("ArrowLeft")
    expect(page.get_by_text("9 of 40 rows are flagged")).to_be_visible()
    report, saved = download(tab, "Report"), download(tab, "Lab file")
    sentence = tab.status.inner_text()

    assert "5030" not in tab.link()
    tab.press("Forget this table")
    expect(tab.status).to_contain_text("of 250")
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


def test_a_reference_a_time_and_a_search_by_keyboard(tab):
    def histogram():
        return tab.finished().page.locator('[data-plot="scores"]').screenshot()

    page = tab.open("lesson=explain&trees=100&tab=compare").finished().page
    of_the_orders = histogram()
    upload(tab, "later.csv", timed().to_csv(index=False).encode())
    expect(tab.status).to_contain_text("ranks 1 of 600")
    alone = histogram()
    upload(tab, "healthy.csv", machine(500, 0).to_csv(index=False).encode(), "Open a reference")
    expect(tab.status).to_contain_text("far outside the range of the reference rows")
    assert len({of_the_orders, alone, histogram()}) == 3

    page.get_by_role("radio", name="When").check()
    page.get_by_role("combobox", name="Time").select_option("at")
    tab.button("2026-01-02 14:40:00 to 2026-01-02 15:09:00").press("Enter")
    expect(tab.status).to_contain_text("heat is")
    assert tab.ready().layers("time", "VStrip")[0]["x1"][0] == pytest.approx(259 / 599, abs=0.005)

    page.get_by_role("combobox", name="Rows to list").select_option("far")
    page.get_by_role("spinbutton", name="Go to page").fill("8")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name="190", exact=True)).to_be_visible()
    page.get_by_role("searchbox", name="Find a row by name").fill("08:07")
    page.keyboard.press("Enter")
    expect(tab.status).to_contain_text("2026-01-02 08:07:00 ranks")


def test_a_report_on_thousands_of_flags_prints_to_a_few_pages(tab, tmp_path):
    X = np.random.default_rng(0).standard_t(2, size=(20_000, 12))
    explain(X, trees=50, share=20).report(tmp_path / "report.html")
    tab.page.goto("about:blank")
    tab.page.set_content((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert 3 <= len(re.findall(rb"/Type /Page\b", tab.page.pdf(format="A4"))) <= 8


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

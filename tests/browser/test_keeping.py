"""An uploaded table outlasts a reload, a lost connection and a restart, but not its tab."""

import os

import numpy as np
import pytest
from playwright.sync_api import expect

from iforest_lab.serving.server import free_port
from tests.browser.driver import serving
from tests.browser.test_explain import download, upload
from tests.iforest_lab.files import ORDERS, workbook

pytestmark = pytest.mark.slow

KEPT = "5030 ranks 2 of 40"
STORED = """async () => {
    const result = (request) => new Promise((done) => (request.onsuccess = done))
        .then(() => request.result)
    const vault = await result(indexedDB.open("iforest-lab"))
    const files = await result(vault.transaction("files").objectStore("files").getAll())
    return Promise.all(files.map(({ locked }) => locked.slice(0, 50).text()))
}"""
LEAVE_ON_UPLOAD = """(lab) => {
    const detail = { action: "visit", arguments: ["cuts"] }
    const leave = () => dispatchEvent(new CustomEvent("lab-request", { detail }))
    lab.addEventListener("change", leave, { once: true })
}"""


def large():
    rows = np.random.default_rng(0).normal(size=(2000, 2)).tolist()
    return ("secret,b,c\n" + "".join(f"{a},{b},{'x' * 2000}\n" for a, b in rows)).encode()


def work_on_the_orders(tab):
    upload(tab.open("lesson=explain&trees=100&tab=file").finished(), "orders.csv", ORDERS.encode())
    tab.page.get_by_role("checkbox", name="branch", exact=True).check()
    tab.finished().button("5030").click()
    expect(tab.status).to_contain_text(KEPT)
    tab.link()


def expect_the_work(tab):
    expect(tab.status).to_contain_text(KEPT)
    expect(tab.page.get_by_text("4 of 6 columns scored")).to_be_visible()
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_a_reload_back_and_forward_keep_the_work_but_a_newcomer_gets_none(new_tab, address):
    tab = new_tab(address)
    work_on_the_orders(tab)
    page = tab.page
    page.reload()
    expect_the_work(tab)
    page.get_by_role("link", name="The idea").click()
    expect(tab.status).to_contain_text("Here are 16 payments")
    tab.link()
    page.reload()
    tab.ready().page.go_back()
    expect_the_work(tab)
    page.go_forward()
    page.get_by_role("link", name="Your data").click()
    expect_the_work(tab)

    tab.link()
    expect(tab.open("lesson=explain").finished().status).to_contain_text("of 250")
    page.go_back()
    expect_the_work(tab)
    tab.press("Forget this table")
    assert (
        page.evaluate("Object.keys(sessionStorage).filter((key) => key.includes('iforest'))") == []
    )
    page.reload()
    expect(tab.finished().status).to_contain_text("of 250")


def test_a_restart_of_the_server_keeps_an_upload_with_its_reference(new_tab):
    port = str(free_port(0))
    with serving("--port", port) as address:
        work_on_the_orders(tab := new_tab(address, watched=False))
        tab.page.get_by_role("radio", name="Compare").check()
        upload(tab, "old.csv", ORDERS.encode(), "Open a reference")
        expect(tab.page.get_by_text("against a reference")).to_be_visible()
        report = download(tab.finished(), "Report")
    expect(tab.page.get_by_text("Your place is kept")).to_be_visible()
    with serving("--port", port):
        expect(tab.page.get_by_text("Your place is kept")).to_be_hidden()
        expect(tab.page.get_by_text("against a reference")).to_be_visible()
        assert download(tab.finished(), "Report") == report
        tab.page.close()


def test_serve_file_outlasts_another_sheet_and_a_restart(new_tab, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(workbook())
    command = str(tmp_path / "book.xlsx"), "--port", str(free_port(0))
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    with serving(*command, env=environment) as link:
        address, query = link.split("?")
        tab = new_tab(address, watched=False).open(query + "&tab=lines").finished()
        tab.page.get_by_role("combobox", name="Sheet").select_option("Other")
        expect(tab.status).to_contain_text("of 2.")
        tab.link()
    expect(tab.page.get_by_text("Your place is kept")).to_be_visible()
    with serving(*command, env=environment) as again:
        assert again == link
        expect(tab.page.get_by_text("Your place is kept")).to_be_hidden()
        expect(tab.status).to_contain_text("of 2.")
        tab.page.close()


def test_a_large_upload_goes_on_after_another_lesson_and_is_kept_encrypted(new_tab, address):
    tab = new_tab(address)
    page = tab.open("lesson=explain&trees=10").finished().page
    page.locator(".lab").evaluate(LEAVE_ON_UPLOAD)
    upload(tab, "large.csv", large())
    expect(tab.status).to_contain_text("shares the plane")
    page.get_by_role("link", name="Your data").click()
    expect(tab.status).to_contain_text("of 2,000")
    page.wait_for_function(
        "Object.values(sessionStorage).some((kept) => kept.includes('\"secret\":['))"
    )
    (stored,) = page.evaluate(STORED)
    assert "secret" not in stored
    tab.link()
    page.reload()
    expect(tab.status).to_contain_text("of 2,000")


def test_a_table_that_cannot_be_kept_is_warned_of(new_tab, address):
    tab = new_tab(address)
    tab.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    work_on_the_orders(tab)
    expect(tab.page.get_by_text("This browser cannot keep your table")).to_be_visible()
    with tab.page.expect_event("dialog") as asked:
        tab.page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.accept()


def test_a_wrong_guess_is_mended_from_the_lines(tab):
    text = "a,b,c,d,e,f,g\n" + ORDERS.replace("71.5", "-5")
    upload(tab.open("lesson=explain&trees=100&tab=lines").finished(), "t.csv", text.encode())
    page = tab.page
    expect(page.get_by_text("t.csv")).to_be_visible()
    page.get_by_role("combobox", name="Line 2 is taken as").select_option("header")
    expect(tab.status).to_contain_text("amount is 9,480.50")
    tab.finished().press("Leave out the chosen row (line 19)")
    expect(tab.status).to_contain_text("5030 ranks 1 of 39. minutes is −5")
    tab.finished().page.get_by_role("group", name="Lines").get_by_text("Next").click()
    tab.button("-5").click()
    expect(tab.button("Unmark “-5”")).to_be_visible()
    expect(tab.finished().status).not_to_contain_text("5030")

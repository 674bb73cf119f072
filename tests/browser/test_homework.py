"""The exercise sheets on paper, and the choice of the class's address."""

import re
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from iforest_lab.cli import main
from iforest_lab.messages.preferences import LANGUAGES
from tests.browser.driver import serving

pytestmark = pytest.mark.slow

# The adapters are made up, and "every network" is narrowed to loopback.
WITH_A_VPN = """
import ifaddr
from iforest_lab import cli
from iforest_lab.serving import server
made_up = {"tun0": "192.0.2.8", "wlan0": "192.0.2.7"}
ifaddr.get_adapters = lambda: [
    ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in made_up.items()
]
server.EVERY_NETWORK = "127.0.0.1"
cli.main()
"""


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_sheet_prints_on_two_pages_and_its_working_on_one(browser, tmp_path, lang):
    options = "--students", "2", "--seed", "3", "--address", "https://example.org/course/lab/"
    assert main(["exercises", str(tmp_path), "--lang", lang, *options]) == 0
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        for name, count in ("all-sheets.html", 4), ("key.html", 3):
            page.goto((tmp_path / name).as_uri())
            for paper in "A4", "Letter":
                assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == count
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert [rule["id"] for rule in Axe().run(page).response["violations"]] == []


@pytest.mark.parametrize(
    ("options", "first"), [((), "192.0.2.7"), (("--invite", "lab.example"), "lab.example")]
)
def test_the_lecturer_chooses_another_address(new_tab, options, first):
    options = "--classroom", "--port", "0", "--lang", "fa", *options
    with serving(*options, command=(sys.executable, "-c", WITH_A_VPN)) as link:
        tab = new_tab(link.partition("?")[0]).open("lesson=cuts&ask=1").finished()
        tab.press("Join")
        dialog, before = tab.page.locator("#invitation"), tab.link()
        expect(dialog.locator("b")).to_have_text(re.compile(rf"//{first}:\d+/.*lang=fa$"))
        code = dialog.locator("img").get_attribute("src")

        dialog.get_by_role("combobox").select_option(label="192.0.2.8 · tun0")
        expect(dialog.locator("b")).to_have_text(re.compile(r"//192.0.2.8:\d+/.*lang=fa$"))
        expect(dialog).to_be_visible()
        assert dialog.locator("img").get_attribute("src") != code
        assert tab.link() == before
        tab.ask("visit", "forest").finished()
        expect(dialog.locator("b")).to_contain_text("192.0.2.8")
        tab.page.close()

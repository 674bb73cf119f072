import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import SCREEN, Tab, launch, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        if browser is None:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("no Chromium or Chrome was found; install one, or set CHROMIUM to its path")
        yield browser


@pytest.fixture(scope="session")
def address(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "errors.txt"
    with log.open("w") as errors, serving(stderr=errors) as address:
        yield address
    assert "Traceback" not in log.read_text()


def watch(page, address, faults, console=True):
    """Note each error, and each request to another host."""
    page.on("pageerror", faults.append)
    if console:
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    ours = address, "blob:", "data:"
    page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))


@pytest.fixture
def new_tab(browser):
    """Opens tabs that share nothing. An error, or a request to another host, fails the test."""
    faults, contexts = [], []

    def new_tab(address, watched=True, **options):
        contexts.append(browser.new_context(**{"viewport": SCREEN, **options}))
        page = contexts[-1].new_page()
        watch(page, address, faults, console=watched)
        return Tab(page, address)

    yield new_tab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def lasting_page(browser, address):
    """A page that has the lab's scripts compiled loads it in half the time of a new one."""
    page, faults = browser.new_page(), []
    watch(page, address, faults)
    return page, faults


@pytest.fixture
def tab(lasting_page, address):
    """A tab on the shared server. Each `open` is a real load, and so a new visit."""
    page, faults = lasting_page
    faults.clear()
    page.set_viewport_size(SCREEN)
    yield Tab(page, address)
    page.goto(f"{address}assets/icon.svg").finished()
    page.evaluate("localStorage.clear()")
    assert faults == []

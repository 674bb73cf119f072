"""The main path in Firefox and in WebKit, the engine of Safari, through WebDriver."""

import os
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import NoSuchFrameException
from selenium.webdriver.common.service import Service
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import pictures
from tests.browser.driver import _READY, SCREEN, serving

pytestmark = pytest.mark.slow

ORDERS = Path(__file__).parents[1] / "iforest_lab" / "tables" / "inputs" / "orders.csv"

_LAB = 'document.getElementById("lab")?.shadowRoot?.querySelector(".lab[data-connected]")'

# WebKit's test browser asks where to put a download, so the file is taken from the link instead.
_WATCH = """
    window.faults = []
    onerror = (message) => void (/ResizeObserver/.test(message) || faults.push(message))
    addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)))
    window.saved = {}
    HTMLAnchorElement.prototype.click = async function () {
        const reader = new FileReader()
        reader.onload = () => (saved[this.download] = reader.result.split(",")[1])
        reader.readAsDataURL(await (await fetch(this.href)).blob())
    }"""


@pytest.fixture(autouse=True)
def without_shutdown_request(monkeypatch):
    """Tests may not use urlopen. Selenium ends its driver's process without that request too."""
    monkeypatch.setattr(Service, "send_remote_shutdown_command", lambda _: None)


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} was not found")
    return path


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    # Or Firefox would ask Mozilla for its settings. The preference needs the variable.
    options.set_preference("services.settings.server", "data:,#remote-settings-dummy/v1")
    env = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    service = webdriver.FirefoxService(program("geckodriver"), env=env)
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen of its own."""
    path = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # That screen has no graphics card.
            options = webdriver.WebKitGTKOptions()
            options.page_load_strategy = "none"
            service = webdriver.WebKitGTKService(path, env=env, log_output=subprocess.STDOUT)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


class Window:
    """One window on the lab."""

    def __init__(self, driver, address):
        self.driver = driver
        driver.set_window_size(SCREEN["width"], SCREEN["height"] + 100)
        driver.get(address)
        self.until(f"Boolean({_LAB})")
        driver.execute_script(_WATCH)
        self.ready()

    def until(self, expression):
        script = f"return {expression}"
        # WebKit drops a script that arrives while the blank page is giving way to the lab.
        wait = WebDriverWait(self.driver, 120, 0.1, ignored_exceptions=[NoSuchFrameException])
        return wait.until(lambda driver: driver.execute_script(script), expression)

    def ready(self):
        self.until(f"({_READY})(true)")
        assert self.driver.execute_script("return faults") == []

    def find(self, selector):
        return self.until(f"{_LAB}.querySelector(`{selector}`)")

    def text(self, selector):
        return " ".join(self.find(selector).get_property("textContent").split())

    def press(self, selector):
        self.find(selector).click()
        self.ready()

    def save(self, lesson, kind):
        self.press('[popovertarget="pictures"]')
        self.find(f'[data-format="{kind}"]').click()
        self.until(f"faults.length || '{lesson}.{kind}' in saved")
        self.ready()
        return b64decode(self.until(f"saved['{lesson}.{kind}']"))


def follow_the_main_path(window):
    window.press('[data-action="predict"]')
    assert window.text(".question .right, .question .wrong")
    window.press('[data-action="cut_once"]')
    assert window.text(".counter").startswith("1 cut")

    svg = window.save("cuts", "svg")
    assert {"other points", "path so far", "depth (cuts)"} <= set(pictures.texts(svg))
    (png,) = pictures.frames(window.save("cuts", "png"))
    assert png.width == 3 * pictures.size(svg)[0]
    assert pictures.unpainted(svg, png) == []
    frames = pictures.frames(window.save("cuts", "gif"))
    assert len({frame.tobytes() for frame in frames}) == 4
    assert pictures.unpainted(svg, frames[1]) == []
    assert window.text(".counter").startswith("1 cut")

    window.press('nav a[href*="lesson=explain"]')
    window.find('input[type="file"]').send_keys(str(ORDERS))
    window.until(f"{_LAB}.querySelector('.status').textContent.includes('amount is 9,480.50')")
    window.ready()
    assert "5017" in pictures.texts(window.save("explain", "svg"))


@pytest.mark.parametrize("start", [firefox, webkit])
def test_the_main_path(start):
    with start() as driver, serving() as address:
        follow_the_main_path(Window(driver, f"{address}?lesson=cuts&ask=1"))

"""The static site at 20 Mbit/s, in this release and in 0.1.0: python -m tests.benchmarks.site

It builds both, unless it is given their folders, this release's first. The host does the
throttling, so that it holds for workers too. It gzips every file of 0.1.0, as GitHub Pages would,
and none of this release, as a stock nginx would not. A button is pressed as soon as there is a
picture, and works when Python has answered. The second visit is in a new tab.
"""

import gzip
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks.baseline import releases
from tests.browser.driver import SCREEN, hosting, launch

BYTES_A_SECOND = 20e6 / 8
HEAVY = "settings", "family", "benchmark", "subsample", "explain"
HEAVY_BEFORE = HEAVY[:2]  # in 0.1.0

# A page is timed by its own clock. In 0.1.0 a lesson's opening state is there when its work is
# done. Now its first picture is that state, but for any times that are still to be measured.
WATCH = """{
    const views = () => (window.Bokeh?.index ? [...Bokeh.index.all_views()] : [])
    const lab = () => [window.lab?.shadowRoot, ...views().map((view) => view.shadow_el)]
        .map((root) => root?.querySelector(".lab")).find(Boolean)
    const isDrawn = (slot) => slot.firstElementChild
        && views().some((view) => slot.contains(view.el) && view.has_finished())
    const hasPicture = (key) => lab()?.querySelector(`.stage.${key}`)
        && [...lab().querySelectorAll("[data-plot]")].filter((slot) => slot.checkVisibility({
            visibilityProperty: true })).every(isDrawn)
    const isAnswered = () => lab().ariaBusy === "false"
        && (!window.site || "connected" in lab().dataset)
    const when = (holds) => new Promise(function look(resolve) {
        requestAnimationFrame(() => (holds() ? resolve(performance.now() / 1000) : look(resolve)))
    })
    const isIdle = () => isAnswered() && lab().dataset.working === "false"
    const finished = (key) => when(() => hasPicture(key) && (window.site || isIdle()))
    window.timed = {
        finished,
        async press(key) {
            const picture = await when(() => hasPicture(key))
            lab().querySelector('.stage button[data-action]:not([aria-disabled="true"])').click()
            return [picture, await when(isAnswered)]
        },
        async visit(key) {
            const start = performance.now() / 1000
            const detail = { action: "visit", arguments: [key] }
            dispatchEvent(new CustomEvent("lab-request", { detail }))
            return [await finished(key), await when(isIdle)].map((time) => time - start)
        },
    }
}"""


def throttled(is_gzipped):
    """A handler whose connections all share one line."""

    class Line(SimpleHTTPRequestHandler):
        lock, free_at, sent = threading.Lock(), 0.0, 0

        def end_headers(self):
            if is_gzipped:
                self.send_header("Content-Encoding", "gzip")
            super().end_headers()

        def handle(self):
            with suppress(ConnectionError):  # A tab may be closed in the middle of a download.
                super().handle()

        def copyfile(self, source, target):
            while piece := source.read(1 << 15):
                with Line.lock:
                    # The few milliseconds by which a sleep overruns are not lost to the line.
                    start = max(Line.free_at, time.monotonic() - 0.005)
                    until = Line.free_at = start + len(piece) / BYTES_A_SECOND
                    Line.sent += len(piece)
                time.sleep(max(until - time.monotonic(), 0))
                target.write(piece)

    return Line


def in_new_tab(browser, address, measure, key):
    page = browser.new_page()
    page.set_viewport_size(SCREEN)
    page.add_init_script(f"{WATCH}; window.result = timed.{measure}({key!r})")
    page.goto(f"{address}?lesson={key}", wait_until="commit")
    return page, page.evaluate("result")


def measure(playwright, folder, is_old):
    """The figures, by their rows in the table."""
    figures, line = {}, throttled(is_gzipped=is_old)
    with hosting(folder, line) as address:
        for key in ("cuts",) if is_old else ("start", "cuts"):
            with tempfile.TemporaryDirectory() as profile, launch(playwright, profile) as browser:
                for visit in "First", "Second":
                    line.sent = 0
                    page, (picture, button) = in_new_tab(browser, address, "press", key)
                    figures[f"{visit} visit to `{key}`: picture, s"] = picture
                    figures[f"{visit} visit to `{key}`: working button, s"] = button
                    if visit == "First":
                        if not is_old:
                            page.evaluate("navigator.serviceWorker.ready.then(() => {})")
                        figures[f"First visit to `{key}`: MB in all"] = line.sent / 1e6
                    if visit == "Second" and key == "cuts":
                        for heavy in HEAVY_BEFORE if is_old else HEAVY:
                            shown, live = page.evaluate("(key) => timed.visit(key)", heavy)
                            figures[f"`{heavy}` by the navigation: opening state, s"] = shown
                            figures[f"`{heavy}` by the navigation: Python's work done, s"] = live
                    page.close()
        for key in () if is_old else HEAVY:
            with tempfile.TemporaryDirectory() as profile, launch(playwright, profile) as browser:
                page, shown = in_new_tab(browser, address, "finished", key)
                figures[f"`{key}` by a link, first visit: opening state, s"] = shown
    return figures


def target(row):
    if "MB" in row:
        return 12
    if "work done" in row:
        return ""
    picture, button = (0.5, 2.5) if row.startswith("Second") else (1, 7)
    return button if "button" in row else picture


def build_both(new, old):
    with releases() as environments:
        builds = [
            subprocess.Popen(
                [sys.executable, "-P", "-m", "iforest_lab", "site", folder],
                env=environments[name],
                stdout=subprocess.DEVNULL,
            )
            for name, folder in (("now", new), ("0.1.0", old))
        ]
        assert [build.wait() for build in builds] == [0, 0]


def main(*folders):
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        if folders:
            for given, copy in zip(folders, (new, old), strict=False):
                shutil.copytree(given, copy)
        else:
            build_both(new, old)
        for file in filter(Path.is_file, old.rglob("*")):
            file.write_bytes(gzip.compress(file.read_bytes(), 6))
        now = measure(playwright, new, is_old=False)
        before = measure(playwright, old, is_old=True) if old.exists() else {}
    print("| At 20 Mbit/s | 0.1.0 | Now | Target |\n|---|---|---|---|")
    for row, figure in now.items():
        earlier = f"{before[row]:.2f}" if row in before else ""
        print(f"| {row} | {earlier} | {figure:.2f} | {target(row)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Starting the lab and driving it in a browser, for tests and benchmarks alike."""

import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import Error, expect

SCREEN = {"width": 1280, "height": 720}


@contextmanager
def serving(*options, command=(sys.executable, "-m", "iforest_lab"), **popen):
    """Run the lab as a user would, and give its address."""
    arguments = [*command, "serve", "--no-browser", *(options or ("--port", "0"))]
    with running(*arguments, **popen) as address:
        yield address


@contextmanager
def running(*command, **popen):
    """Run a program for the while, and give the first address that it prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            addresses = (re.search(r"http://\S+", line) for line in process.stdout)
            yield next(filter(None, addresses)).group()
        finally:
            process.terminate()


@contextmanager
def hosting(folder, handler=SimpleHTTPRequestHandler):
    """Serve plain files on loopback, and give the address."""

    class Files(handler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def launch(playwright, profile=None):
    """Whichever Chromium or Chrome this machine has, or None. With a profile, its one context."""
    # The headless shell draws the same pages for two thirds of the work.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"
    paths = filter(None, [os.environ.get("CHROMIUM"), *map(shutil.which, names)])
    for options in [*({"executable_path": path} for path in paths), {"channel": "chrome"}, {}]:
        try:
            if profile:
                return playwright.chromium.launch_persistent_context(profile, **options)
            return playwright.chromium.launch(**options)
        except Error:
            continue
    return None


# The Bokeh view of the plot in a slot.
_VIEW = """(slot) => [...Bokeh.index.all_views()]
    .find((view) => view.el === slot.firstElementChild)"""

# Whether every request is answered and every plot is drawn, and if asked, all long work done.
_READY = """(andWork) => {
    const views = window.Bokeh?.index ? [...Bokeh.index.all_views()] : []
    const own = document.getElementById("lab")?.shadowRoot
    const roots = [own, ...views.map((view) => view.shadow_el)]
    const labs = roots.flatMap((root) => root?.querySelector(".lab") ?? [])
    const isDrawn = (slot) => {
        const view = views.find(({ el }) => el === slot.firstElementChild)
        return view?.has_finished() && view.frame.bbox.width
    }
    const isShown = (slot) => slot.checkVisibility({ visibilityProperty: true })
    const isReady = (lab) => lab.ariaBusy === "false" && "connected" in lab.dataset
        && !(andWork && lab.dataset.working === "true")
        && [...lab.querySelectorAll("[data-plot]")].filter(isShown).every(isDrawn)
    return labs.length && labs.every(isReady)
}"""


_HOLD_WORK = """window.isWorkHeld = true
window.WebSocket = class extends WebSocket {
    send(request) { super.send(isWorkHeld ? request.replace('"work"', '"room_refresh"') : request) }
}"""


class Tab:
    """One browser tab on the lab."""

    def __init__(self, page, address, within=None):
        """Where a page holds several lessons, `within` locates one."""
        self.page, self.address, self.within = page, address, within or page
        self.status = self.within.get_by_role("status")

    def open(self, query=""):
        """Add `ask=1` to open on the lesson's question."""
        self.page.goto(f"{self.address}?ask=0&{query}")
        return self.ready()

    def ready(self):
        """Wait until every request is answered and every plot is drawn."""
        self.page.wait_for_function(_READY, arg=False, polling=20, timeout=60_000)
        return self

    def finished(self):
        """Wait for long work too."""
        self.page.wait_for_function(_READY, arg=True, polling=20, timeout=120_000)
        return self

    def ask(self, action, *arguments, wait=True):
        """Send a request as a control would."""
        script = '(detail) => dispatchEvent(new CustomEvent("lab-request", { detail }))'
        self.page.evaluate(script, {"action": action, "arguments": list(arguments)})
        return self.ready() if wait else self

    def hold_work(self, held=True):
        """Before `open`, in a new tab: keep long work from ending before it can be cancelled."""
        self.page.add_init_script(_HOLD_WORK)
        self.page.evaluate("(held) => { window.isWorkHeld = held }", held)
        return self

    def stop(self):
        """Stop an animation, if one is running."""
        return self.ask("dismiss")

    def overflowing(self):
        """The parts of the first screen whose content does not fit them."""
        script = """(parts) => parts
            .filter((e) => e.scrollHeight > e.clientHeight + 4 || e.scrollWidth > e.clientWidth + 4)
            .map((e) => `${e.className}: ${e.innerText.slice(0, 40)}`)"""
        return self.page.locator(".screen, .stage :is(.card, button), .toolbar").evaluate_all(
            script
        )

    def link(self):
        """The address bar, once it has caught up."""
        link = self.ready().page.locator(".lab").get_attribute("data-link")
        self.page.wait_for_function("(link) => location.search === link", arg=link)
        return self.page.url

    def lesson(self, key, number=0):
        """One of the lessons that are embedded in the page."""
        lessons = self.page.locator(".lab", has=self.page.locator(f".stage.{key}"))
        return Tab(self.page, self.address, lessons.nth(number))

    def button(self, name):
        return self.within.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()
            self.ready()

    def visit(self, name):
        self.page.get_by_role("navigation").get_by_role("link", name=name).click()
        expect(self.page).to_have_title(re.compile(f"^{name}"))
        self.ready()

    def in_plot(self, name, script, argument=None):
        slot = self.within.locator(f'[data-plot="{name}"]')
        return slot.evaluate(f"(slot, arg) => ({script})(({_VIEW})(slot), arg)", argument)

    def pixel(self, plot, x, y):
        """Where a place in a plot's own units is on the screen."""
        script = """(view, [x, y]) => {
            const {left, top} = view.el.getBoundingClientRect()
            return [left + view.frame.x_scale.compute(x), top + view.frame.y_scale.compute(y)]
        }"""
        return self.in_plot(plot, script, [float(x), float(y)])

    def click_at(self, plot, x, y):
        self.page.mouse.click(*self.pixel(plot, x, y))

    def swipe(self, start, stop):
        """Draw a finger from one pixel to another, by real touch events."""
        (x0, y0), (x1, y1) = start, stop
        protocol = self.page.context.new_cdp_session(self.page)
        for step in range(11):
            at = {"x": x0 + (x1 - x0) * step / 10, "y": y0 + (y1 - y0) * step / 10}
            kind = "touchMove" if step else "touchStart"
            protocol.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
        protocol.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def layers(self, plot, glyph=None):
        """What the browser holds for each layer of a plot, or for those of one kind of glyph."""
        script = """(view, glyph) => view.model.renderers
            .filter((r) => r.glyph.type === (glyph ?? r.glyph.type))
            .map((r) => Object.fromEntries(Object.entries(r.data_source.data).map(
                ([name, data]) => [name, name === "image" ? data.map(String) : [...data]])))"""
        return self.in_plot(plot, script, glyph)

    def picture(self):
        """All that is shown: the text, and the data of every plot."""
        slots = self.page.locator("[data-plot]:visible").all()
        names = [slot.get_attribute("data-plot") for slot in slots]
        return self.page.get_by_role("main").inner_text(), {
            name: self.layers(name) for name in names
        }

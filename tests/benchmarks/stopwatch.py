"""Timing what a visitor sees: from an input event to the frame that holds its repaint."""

import time

import numpy as np

from tests.browser.driver import SCREEN, Tab

STOPWATCH = """
const watch = (window.watch = {})
const afterFrame = () => {
    const channel = new MessageChannel()
    channel.port1.onmessage = () => { watch.end = performance.now(); watch.first ??= watch.end }
    channel.port2.postMessage(0)
}
for (const kind of ["click", "keydown", "pointerup", "change"]) {
    addEventListener(kind, (event) => { watch.start = event.timeStamp }, true)
}
// Every repaint of a plot draws a marker or a line.
for (const name of ["fill", "stroke"]) {
    const draw = CanvasRenderingContext2D.prototype[name]
    CanvasRenderingContext2D.prototype[name] = function (...args) {
        if (!watch.painting) {
            watch.painting = true
            queueMicrotask(() => { watch.painting = false; afterFrame() })
        }
        return draw.apply(this, args)
    }
}
watch.text = (root) => new MutationObserver(() => requestAnimationFrame(afterFrame))
    .observe(root, { subtree: true, characterData: true, childList: true })
"""
QUIET = "watch.end > (watch.start ?? 0) && performance.now() - watch.end > 250"


def open_tab(browser, address, query):
    page = browser.new_page(viewport=SCREEN)  # a new context, so nothing is cached
    page.add_init_script(STOPWATCH)
    tab = Tab(page, address)
    page.goto(f"{address}?{query}")
    page.locator(".stage").wait_for(state="attached")
    if page.locator("[data-plot]").count():
        page.wait_for_function(QUIET, polling=100)
    tab.finished().page.locator(".lab").evaluate("root => watch.text(root)")
    return tab


def timed(tab, act):
    act()
    time.sleep(0.15)  # so that the driver's own polling does not compete for the processor
    tab.page.wait_for_function(QUIET, polling=100)
    tab.finished().page.wait_for_function(QUIET, polling=100)
    return tab.page.evaluate("watch.end - watch.start")


def click(tab, control):
    """A bare mouse click, without the checks that Playwright would run in the page meanwhile."""
    control.hover()
    tab.page.mouse.down()
    time.sleep(0.05)  # as a finger does
    return timed(tab, tab.page.mouse.up)


def report(name, times, target=None):
    median, p95 = np.percentile(times, [50, 95])
    print(f"| {name} | {len(times)} | {median:.0f} | {p95:.0f} | {target or ''} |", flush=True)

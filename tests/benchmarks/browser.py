"""How quickly the lab answers in Chromium, on localhost: python -m tests.benchmarks.browser

A time runs from the input event until the frame that holds the last repaint which it caused.
"""

import time

import numpy as np
from playwright.sync_api import sync_playwright

from tests.browser.driver import SCREEN, Tab, launch, serving

STOPWATCH = """
const watch = (window.watch = {})
const afterFrame = () => {
    const channel = new MessageChannel()
    channel.port1.onmessage = () => { watch.end = performance.now(); watch.first ??= watch.end }
    channel.port2.postMessage(0)
}
for (const kind of ["click", "keydown", "pointerup"]) {
    addEventListener(kind, (event) => { watch.start = event.timeStamp }, true)
}
// Bokeh clears a canvas to repaint it. It draws markers with fill.
const { fill } = CanvasRenderingContext2D.prototype
CanvasRenderingContext2D.prototype.fill = function (...args) {
    if (!watch.painting) {
        watch.painting = true
        queueMicrotask(() => { watch.painting = false; afterFrame() })
    }
    return fill.apply(this, args)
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
    page.wait_for_function(QUIET, polling=100)
    tab.finished().page.locator(".lab").evaluate("root => watch.text(root)")
    return tab


def timed(tab, act):
    act()
    time.sleep(0.15)  # so that the driver's own polling does not compete for the processor
    tab.page.wait_for_function(QUIET, polling=100)
    tab.ready().page.wait_for_function(QUIET, polling=100)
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


def first_plots(browser, address):
    times = []
    for _ in range(6):
        tab = open_tab(browser, address, "")
        times.append(tab.page.evaluate("watch.first"))
        tab.page.close()
    report("First plot, first visit to a new server", times[:1], 1500)
    report("First plot, empty browser cache", times[1:], 1500)


def cut_once(tab):
    times = []
    tab.press("Pick one from the middle")
    while len(times) < 60:
        if tab.button("Cut once").get_attribute("aria-disabled") == "true":
            click(tab, tab.button("New tree"))
        times.append(click(tab, tab.button("Cut once")))
    return times


def slide(tab, name, keys):
    tab.page.get_by_role("slider", name=name).focus()
    return [timed(tab, lambda key=key: tab.page.keyboard.press(key)) for key in keys]


def main():
    with serving() as address, sync_playwright() as playwright:
        browser = launch(playwright)
        print("| Action | Times | Median, ms | p95, ms | Target, ms |\n|---|---|---|---|---|")
        first_plots(browser, address)

        def lesson(query):
            for context in browser.contexts:
                context.close()
            return open_tab(browser, address, query)

        def presses(query, name, count):
            tab = lesson(query)
            return [click(tab, tab.button(name)) for _ in range(count)]

        report("Cut once, 30 points", cut_once(lesson("")), 50)
        report("Cut once, Old Faithful", cut_once(lesson("data=faithful")), 50)
        keys = (["PageUp"] * 6 + ["PageDown"] * 6) * 5
        report("E[h] slider, n = 30", slide(lesson("lesson=score"), "Mean depth", keys), 50)
        report(
            "E[h] slider, n = 1,024", slide(lesson("lesson=score&n=1024"), "Mean depth", keys), 50
        )

        first, again = [], []
        for seed in range(5):
            tab = lesson(f"lesson=subsample&seed={seed}&psi=256")
            for times, names in (first, ["Full sample"]), (again, ["ψ = 256", "Full sample"] * 4):
                times += [click(tab, tab.page.get_by_role("radio", name=n)) for n in names]
        report("ψ toggle, first time", first, 500)
        report("ψ toggle, after that", again, 100)

        report("Next step", presses("lesson=algorithm", "Next step", 40))
        report("New tree", presses("", "New tree", 20))
        report("Randomize the data", presses("", "Randomize the data", 20))
        report("Add 1 tree, to 100", presses("lesson=forest&trees=100", "Add 1 tree", 20))
        report("Add 100 trees, up to 500", presses("lesson=forest", "Add 100 trees", 5))
        report("n slider, 30 to 1,024", slide(lesson("lesson=score"), "Rows per", ["ArrowUp"] * 8))
        tab = lesson("")
        links = tab.page.get_by_role("navigation").get_by_role("link").all()
        report("Open lessons 2 to 4", [click(tab, link) for link in links[1:4]])


if __name__ == "__main__":
    main()

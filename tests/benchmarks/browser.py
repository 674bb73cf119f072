"""The lab's main actions in Chromium, on localhost: python -m tests.benchmarks.browser

A time runs from the input event until the frame that holds the last repaint which it caused.
"""

import time

import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks.stopwatch import click, open_tab, report, timed
from tests.browser.driver import launch, serving

# From a click until the frame after the one in which the last map's scores appear.
MAPS = """(root) => new Promise((done) => {
    const start = performance.now()
    const watch = new MutationObserver(() => {
        if (root.dataset.link === link || root.querySelectorAll(".places").length < 4) return
        watch.disconnect()
        requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now() - start)))
    })
    const link = root.dataset.link
    watch.observe(root, { subtree: true, childList: true, attributes: true })
    root.querySelector("[data-action=next_seed]").click()
})"""

# The time of each frame that shows a new step.
FRAMES = """(root) => new Promise((done) => {
    const times = []
    let shown = root.dataset.link
    const frame = (now) => {
        if (shown !== (shown = root.dataset.link)) times.push(now)
        shown.endsWith("step=240") ? done(times) : requestAnimationFrame(frame)
    }
    root.querySelector("[data-action=play]").click()
    requestAnimationFrame(frame)
})"""


def first_plots(browser, address):
    times = []
    for _ in range(6):
        tab = open_tab(browser, address, "lesson=cuts")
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

        report("Cut once, 30 points", cut_once(lesson("lesson=cuts&ask=0")), 50)
        report("Cut once, Old Faithful", cut_once(lesson("data=faithful")), 50)
        keys = (["PageUp"] * 6 + ["PageDown"] * 6) * 5
        report("E[h] slider, n = 30", slide(lesson("lesson=score"), "Mean depth", keys), 50)
        report(
            "E[h] slider, n = 1,024", slide(lesson("lesson=score&n=1024"), "Mean depth", keys), 50
        )

        tab, times = lesson("lesson=subsample").finished(), []
        for _ in range(4):
            while tab.button("Cut once").get_attribute("aria-disabled") != "true":
                times.append(click(tab, tab.button("Cut once")))
            tab.press("New tree")
        report("Cut once, in both trees of `subsample`", times, 50)

        first, again = [], []
        for seed in range(5):
            tab = lesson(f"lesson=subsample&scene=all&seed={seed}&psi=256")
            for times, names in (first, ["Full sample"]), (again, ["ψ = 256", "Full sample"] * 4):
                times += [click(tab, tab.page.get_by_role("radio", name=n)) for n in names]
        report("ψ toggle, first time", first, 500)
        report("ψ toggle, after that", again, 100)

        times = []
        for data in "two_blobs", "blob", "wave", "ring", "clusters":
            tab = lesson(f"lesson=family&data={data}")
            for _ in range(2):
                times.append(tab.finished().page.locator(".lab").evaluate(MAPS))
        report("All four maps of `family`, for a new seed", times, 1500)

        tab = lesson("lesson=streams&step=0")
        start = time.perf_counter()
        frames = tab.page.locator(".lab").evaluate(FRAMES)
        rate = 240 / (time.perf_counter() - start)
        report(f"Between steps of `streams`, at {rate:.1f} a second", np.diff(frames))


if __name__ == "__main__":
    main()

"""The family's lessons in Chromium, on localhost: python -m tests.benchmarks.family_browser"""

import time

import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks.browser import open_tab, report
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


def main():
    with serving() as address, sync_playwright() as playwright:
        browser = launch(playwright)
        print("| Action | Times | Median, ms | p95, ms | Target, ms |\n|---|---|---|---|---|")
        times = []
        for data in "two_blobs", "blob", "wave", "ring", "clusters":
            tab = open_tab(browser, address, f"lesson=family&data={data}")
            for _ in range(3):
                times.append(tab.page.locator(".lab").evaluate(MAPS))
                tab.finished()
            tab.page.close()
        report("All four maps, for a new seed", times, 1500)

        tab = open_tab(browser, address, "lesson=streams&step=0")
        start = time.perf_counter()
        frames = tab.page.locator(".lab").evaluate(FRAMES)
        rate = 240 / (time.perf_counter() - start)
        report(f"Between steps of the stream, at {rate:.1f} a second", np.diff(frames), 50)


if __name__ == "__main__":
    main()

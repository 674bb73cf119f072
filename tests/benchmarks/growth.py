"""In Chromium, at a usual size and at ten times that: python -m tests.benchmarks.growth

Tables are opened with `iforest_lab.show`. A click is timed until its last repaint.
"""

import pickle
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks.findings import ROWS, fitted_pipeline, payments
from tests.benchmarks.stopwatch import click, open_tab
from tests.browser.driver import launch, running
from tests.browser.pictures import frames, save_picture

SHOW = """
import iforest_lab, pickle, sys
frame, options = pickle.load(open(sys.argv[1], "rb"))
iforest_lab.show(frame, port=0, open_browser=False, **options)
"""


def cases(rows):
    healthy = payments(rows, seed=1)
    return {
        "a reference as long": {"reference": healthy},
        "`within`, up to 26,000 groups": {"within": "vendor"},
        "a pipeline": {"model": fitted_pipeline(healthy)},
        "`time`": {"time": "paid"},
    }


def opened(browser, url):
    """Seconds until the ranking, and the median and p95 of choosing a row."""
    start = time.perf_counter()
    tab = open_tab(browser, *url.split("?"))
    took = time.perf_counter() - start
    times = [click(tab, row) for row in tab.page.locator(".ranked button").all()[1:5] * 3]
    tab.page.close()
    return "{:.1f} s; {:.0f} and {:.0f} ms".format(took, *np.percentile(times, [50, 95]))


def gif(browser, address, link):
    tab = open_tab(browser, address, link)
    start = time.perf_counter()
    saved = save_picture(tab, "gif")
    took = time.perf_counter() - start
    tab.page.close()
    return f"{len(frames(saved))} frames in {took:.1f} s"


def main(folder):
    file, found = Path(folder, "case"), {}
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for rows in ROWS, 10 * ROWS:
            for name, options in cases(rows).items():
                file.write_bytes(pickle.dumps((payments(rows), options)))
                with running(sys.executable, "-c", SHOW, file) as url:
                    found.setdefault(f"`show` with {name}", []).append(opened(browser, url))
        with running(sys.executable, "-c", SHOW, file) as url:
            links = "lesson=algorithm&psi=2&trees=1", "lesson=algorithm&psi=16&trees=3"
            found["A GIF"] = [gif(browser, url.split("?")[0], link) for link in links]
    print(f"| To the ranking; a click's median and p95 | {ROWS:,} rows | {10 * ROWS:,} rows |")
    print("|---|---|---|")
    for name, cells in found.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)

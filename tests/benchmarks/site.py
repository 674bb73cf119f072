"""How soon the static site is usable, on localhost: python -m tests.benchmarks.site DIR"""

import gzip
import sys
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.browser.driver import SCREEN, Tab, hosting, launch


def main(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    print(f"compressed: {sum(len(gzip.compress(f.read_bytes(), 6)) for f in files) / 1e6:.1f} MB")
    with hosting(folder) as address, sync_playwright() as playwright:
        browser, times = launch(playwright), []
        for _ in range(3):
            page = browser.new_page(viewport=SCREEN)  # a new context, so nothing is cached
            start = time.perf_counter()
            Tab(page, address).open()
            times.append(time.perf_counter() - start)
            page.close()
    print(f"usable after: {np.median(times):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])

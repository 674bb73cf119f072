"""How long a large upload makes other threads wait: python -m tests.benchmarks.uploads

A second thread asks to run every millisecond while the file is read, ranked and written, as the
server's clicks do. With the argument `browser`: the same upload as a visitor sees it.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect, sync_playwright

from tests.benchmarks.baseline import releases
from tests.benchmarks.commands import COLUMNS, run, table, write_csv, write_xlsx
from tests.benchmarks.stopwatch import click, open_tab
from tests.browser.driver import launch, serving

TICKING = """
import base64, sys, threading, time
from pathlib import Path
from iforest_lab.lessons.explain.state import Explain

def finish():
    while lesson.job:
        lesson.job.advance()
        lesson.outbox.clear()

def work():
    finish()
    assert len(lesson.data) >= 100_000
    lesson.download("csv")
    finish()
    done.append(True)

path, lesson, done = Path(sys.argv[1]), Explain(trees=100), []
lesson.begin_upload(path.name, size := path.stat().st_size)
with path.open("rb") as file:
    for start in range(0, size, 1 << 20):
        piece = base64.b64encode(file.read(1 << 20)).decode()
        is_placed = lesson.add_to_upload.__code__.co_argcount > 2
        lesson.add_to_upload(*["", start] * is_placed, piece)
worker, waits = threading.Thread(target=work), []
worker.start()
while worker.is_alive():
    start = time.perf_counter()
    time.sleep(0.001)
    waits.append(1000 * (time.perf_counter() - start) - 1)
assert done
print(f"{max(waits):.0f} ms; {sum(wait > 20 for wait in waits)} over 20", file=sys.stderr)
"""


def payments(rows):
    """With names, dates, groups, amounts as people write them, gaps and a total."""
    random = np.random.default_rng(0)
    amounts = random.lognormal(5, 1, rows).round(2)
    frame = pd.DataFrame({"invoice": [f"Nº {i}-{i % 97:x}" for i in range(rows)]})
    frame["paid"] = pd.date_range("2026-01-01", periods=rows, freq="17s")
    frame["vendor"] = [f"Café {k}, Ltd" for k in random.integers(0, 26_000, rows)]
    frame["amount"] = [f"€{amount:,.2f}" for amount in amounts]
    frame["days"] = np.where(random.random(rows) < 0.01, np.nan, random.poisson(30, rows))
    return frame, f'Total,,,"€{amounts.sum():,.2f}",\n'


def waits(folder):
    frame, total = payments(500_000)
    Path(folder, "payments.csv").write_text(frame.to_csv(index=False) + total, "utf-8")
    frame[:200_000].to_parquet(Path(folder, "payments.parquet"))
    files = {
        "1,000,000 × 10 numbers, CSV": write_csv(folder, 1_000_000),
        "500,000 payments, CSV": Path(folder, "payments.csv"),
        "200,000 payments, Parquet": Path(folder, "payments.parquet"),
        "100,000 × 10, xlsx": write_xlsx(
            Path(folder, "large.xlsx"), [COLUMNS, *table(100_000).tolist()]
        ),
    }
    print("| The longest wait | 0.1.0 | Now | Target |\n|---|---|---|---|")
    with releases() as environments:
        for name, path in files.items():
            before, now = (
                run(environment, "-c", TICKING, path).said.strip()
                if release == "now" or "× 10" in name
                else ""
                for release, environment in environments.items()
            )
            print(f"| {name} | {before} | {now} | 20 ms |", flush=True)


def in_browser(small, large):
    with serving() as address, sync_playwright() as playwright:
        browser = launch(playwright)
        tab = open_tab(browser, address, "lesson=explain")

        def upload(path):
            tab.page.get_by_label("Open a table").set_input_files(path)

        def ranking(path):
            expect(tab.status).to_contain_text(f"of {int(path.stem):,}.", timeout=300_000)

        def choosing(path):
            buttons = tab.page.locator(".ranked button").all()[1:7] * 4
            p95 = np.percentile([click(tab, button) for button in buttons], 95)
            print(f"choosing a row of {path.stem}: p95 {p95:.0f} ms")

        tab.page.evaluate("watch.start = performance.now()")
        upload(small)
        ranking(small)
        took = tab.finished().page.evaluate("watch.end - watch.start") / 1000
        print(f"upload to ranking, {small.stem} x 10: {took:.2f} s")
        choosing(small)

        other, waits = open_tab(browser, address, ""), []
        start = time.perf_counter()
        upload(large)
        while f"of {int(large.stem):,}." not in tab.status.inner_text():
            waits += [click(other, other.button(name)) for name in ("Cut once", "Step back")]
        print(f"upload to ranking, {large.stem} x 10: {time.perf_counter() - start:.0f} s")
        print(f"another visitor's clicks meanwhile: p95 {np.percentile(waits, 95):.0f} ms")
        choosing(large)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:] == ["browser"]:
            in_browser(write_csv(scratch, 10_000), write_csv(scratch, 1_000_000))
        else:
            waits(scratch)

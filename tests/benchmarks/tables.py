"""A user's own table, through each interface: python -m tests.benchmarks.tables"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import shap
from playwright.sync_api import expect, sync_playwright
from sklearn import ensemble

import iforest
from tests.benchmarks.stopwatch import click, open_tab
from tests.browser.driver import launch, serving


def table(rows):
    return np.random.default_rng(rows).lognormal(5, 0.5, (rows, 10)).round(3)


def write(folder, rows):
    path = Path(folder, f"{rows}.csv")
    np.savetxt(path, table(rows), "%.3f", ",", header=",".join("abcdefghij"), comments="")
    return path


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def against_treeshap():
    X = table(10_000)
    model = ensemble.IsolationForest(random_state=0).fit(X)
    ours = seconds(lambda: iforest.from_sklearn(model).explain(X))
    theirs = seconds(lambda: shap.TreeExplainer(model).shap_values(X, check_additivity=False))
    print(f"explain, 10,000 x 10: {ours:.2f} s; TreeSHAP {theirs:.1f} s, {theirs / ours:.0f}x")


def command(path):
    arguments = [sys.executable, "-m", "iforest_lab", "score", path, "-o", path.with_name("out")]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(arguments, stderr=subprocess.DEVNULL).pid, 0)
    took = time.perf_counter() - start
    print(f"score, {path.stem} x 10: {took:.1f} s, {usage.ru_maxrss / 1000:.0f} MB, exit {status}")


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
    against_treeshap()
    with tempfile.TemporaryDirectory() as folder:
        small, large = write(folder, 10_000), write(folder, 1_000_000)
        command(large)
        in_browser(small, large)

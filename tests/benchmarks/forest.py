"""Fit plus score (100 trees, psi 256) beside the compiled peers: python -m tests.benchmarks.forest

It needs the paper's sets (`python -m iforest_lab.paper --download`) and isotree, and Linux, to
read memory from /proc. Name sections to run only those: sets, shapes, small, huge.
"""

import ctypes
import re
import sys
import time
from pathlib import Path

import isotree
import numpy as np
import pandas as pd
from coniferest.isoforest import IsolationForest as Coniferest
from sklearn import ensemble

import iforest
from iforest_lab import sets

LARGE = "http", "forestcover", "smtp", "shuttle"
SMALL = "mammography", "annthyroid", "satellite", "pima", "breastw", "arrhythmia", "ionosphere"


def libraries(jobs):
    def coniferest(X):
        X = np.asarray(X)
        forest = Coniferest(n_subsamples=min(256, len(X)), random_seed=0, n_jobs=jobs)
        return -forest.fit(X).score_samples(X)

    def iso(X):
        options = {"ndim": 1, "max_depth": 8, "ntrees": 100, "missing_action": "fail"}
        forest = isotree.IsolationForest(sample_size=min(256, len(X)), nthreads=jobs, **options)
        return forest.fit(X).predict(X)

    def sklearn(X):
        return -ensemble.IsolationForest(n_jobs=jobs, random_state=0).fit(X).score_samples(X)

    return {"iforest": ours, "coniferest": coniferest, "isotree": iso, "scikit-learn": sklearn}


def ours(X):
    return iforest.IsolationForest(random_state=0).fit(X).anomaly_score(X)


def milliseconds(runs, *arguments, turns=5):
    """The median time of each, taking turns."""
    times = {name: [] for name in runs}
    for _ in range(turns):
        for name, run in runs.items():
            time.sleep(0.02)  # for the last one's threads to stop spinning
            start = time.perf_counter()
            run(*arguments)
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: np.median(each) for name, each in times.items()}


def with_peak(run, X):
    """The result, and the megabytes by which the process grew at the most."""

    def memory(field):
        return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000

    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = memory("VmRSS")
    return run(X), memory("VmHWM") - before


def table(*heads):
    print("\n" + row(*heads) + "\n" + "|---" * len(heads) + "|")


def row(*cells):
    return "| " + " | ".join(cells) + " |"


def lead(times):
    return min(time for name, time in times.items() if name != "iforest") / times["iforest"]


def on_sets():
    runs, leads = libraries(-1), []
    table("ms · AUC · MB", *runs, "Lead over the fastest", "Over scikit-learn")
    for name in (*LARGE, *SMALL):
        X, is_anomaly = sets.load(name)
        X = np.ascontiguousarray(X, dtype=float)
        times, cells = milliseconds(runs, X, turns=5 if name in LARGE else 11), []
        for library, run in runs.items():
            scores, peak = with_peak(run, X)
            cells.append(
                f"{times[library]:,.0f} · {iforest.auc(is_anomaly, scores):.2f} · {peak:.0f}"
            )
        leads.append(lead(times))
        print(
            row(
                name,
                *cells,
                f"{leads[-1]:.2f}×",
                f"{times['scikit-learn'] / times['iforest']:.1f}×",
            )
        )
    print(f"\nGeometric mean on the four large sets: {np.prod(leads[:4]) ** 0.25:.2f}×")


def on_shapes():
    runs = libraries(1)
    table("100,000 rows, ms", *runs, "Lead")
    for columns in 2, 30, 300:
        X = np.random.default_rng(columns).standard_t(5, (100_000, columns))
        forms = {
            "float64": X,
            "float32": X.astype(np.float32),
            "column-major": np.asfortranarray(X),
            "data frame": pd.DataFrame(X),
        }
        for form, given in forms.items():
            times = milliseconds(runs, given, turns=3)
            cells = (f"{time:,.0f}" for time in times.values())
            print(row(f"{columns} columns, {form}", *cells, f"{lead(times):.2f}×"))


def small_jobs():
    X = iforest.datasets.clustered_anomalies().X
    forest, model = iforest.IsolationForest().fit(X), ensemble.IsolationForest().fit(X)
    one, other = milliseconds(
        {0: forest.anomaly_score, 1: model.score_samples}, X[:1], turns=51
    ).values()
    print(f"\nOne row: {one:.2f} ms; scikit-learn {other:.1f} ms, {other / one:.0f}×")

    grid = np.dstack(np.meshgrid(*[np.linspace(-4, 4, 200)] * 2)).reshape(-1, 2)
    times = milliseconds({0: lambda: iforest.IsolationForest(100, None).fit(X).anomaly_score(grid)})
    print(f"Full sample of 4,096 with a 200 × 200 map: {times[0]:.0f} ms")


def huge():
    X = np.random.default_rng(0).standard_normal((10_000_000, 10))
    for rows in 100_000, 1_000_000, 10_000_000:
        start = time.perf_counter()
        scores, peak = with_peak(ours, X[:rows])
        each = 1e9 * (time.perf_counter() - start) / rows
        print(f"{rows:,} × 10: {each:.0f} ns a row, {peak - scores.nbytes / 1e6:.0f} MB beyond")


if __name__ == "__main__":
    sections = {"sets": on_sets, "shapes": on_shapes, "small": small_jobs, "huge": huge}
    for section in sys.argv[1:] or sections:
        sections[section]()

"""Fit plus score (100 trees, psi 256) beside the compiled peers: python -m tests.benchmarks.forest

It needs the paper's sets (`python -m iforest_lab.paper --download`), the `bench` extra, and Linux,
to read memory from /proc. It runs the sections sets and before, or those that are named. The
others are shapes, small and huge.
"""

import ctypes
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import isotree
import numpy as np
import pandas as pd
from coniferest.isoforest import IsolationForest as Coniferest
from sklearn import ensemble

import iforest
from iforest_lab import sets
from tests.benchmarks.baseline import releases

LARGE = "http", "forestcover", "smtp", "shuttle"
SMALL = "mammography", "annthyroid", "satellite", "pima", "breastw", "arrhythmia", "ionosphere"

# For each line that it reads, it fits and scores once, and prints the time and the scores' sum.
WORKER = """
import sys, time, numpy, iforest
X = numpy.load(sys.argv[1])
numpy.empty(int(sys.argv[2]), "uint8")
for _ in sys.stdin:
    start = time.perf_counter()
    scores = iforest.IsolationForest(random_state=0).fit(X).anomaly_score(X)
    print(1000 * (time.perf_counter() - start), scores.sum(), flush=True)
"""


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
    print(
        f"\nLead on the four large sets: {geometric_mean(leads[:4]):.2f}× (target 3×), "
        f"and {min(leads[:4]):.2f}× at the least (target 2×)"
    )


def geometric_mean(ratios):
    return np.exp(np.log(ratios).mean(axis=0))


def in_own_processes(environments, X, freed_bytes, turns):
    """The median milliseconds of each release, taking turns. Their scores must agree."""
    with tempfile.NamedTemporaryFile(suffix=".npy") as file, ExitStack() as stack:
        np.save(file.name, X)
        command = [sys.executable, "-P", "-c", WORKER, file.name, str(freed_bytes)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        workers = [
            stack.enter_context(subprocess.Popen(command, env=e, **pipes)) for e in environments
        ]
        answers = []
        for worker in workers * turns:
            print(file=worker.stdin, flush=True)
            answers.append(worker.stdout.readline().split())
    times, sums = np.array(answers, dtype=float).T
    assert np.ptp(sums) == 0
    return np.median(times.reshape(turns, -1), axis=0)


def before():
    """Release 0.1.0 is quicker in a process that has freed a large array, so both are measured."""
    table("Set", "Rows", "0.1.0, ms", "Now, ms", "Gain", "Gain after a large array")
    gains = []
    with releases() as environments:
        for name in (*LARGE, *SMALL):
            X, turns = sets.load(name).X, 3 if name in LARGE else 31
            (old, new), (warm_old, warm_new) = (
                in_own_processes(environments.values(), X, freed, turns) for freed in (0, 30 << 20)
            )
            both = old / new, warm_old / warm_new
            gains += [both] * (len(X) < 10_000)
            print(
                row(name, f"{len(X):,}", f"{old:.1f}", f"{new:.1f}", *(f"{g:.2f}×" for g in both))
            )
    fresh, warm = geometric_mean(gains)
    print(f"\nGain under 10,000 rows: {fresh:.2f}× (target 2×); {warm:.2f}× after a large array")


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
    sections = {
        "sets": on_sets,
        "before": before,
        "shapes": on_shapes,
        "small": small_jobs,
        "huge": huge,
    }
    for section in sys.argv[1:] or ["sets", "before"]:
        sections[section]()

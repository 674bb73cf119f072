"""Every command's start and every public function: python -m tests.benchmarks.calls"""

import subprocess
import sys
import time

import numpy as np

import iforest
from iforest import baselines
from tests.browser.driver import serving


def milliseconds(work, turns=3):
    times = []
    for _ in range(turns):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return np.median(times)


def start_server():
    start = time.perf_counter()
    with serving():
        return 1000 * (time.perf_counter() - start)


def calls(rows):
    X = np.random.default_rng(rows).lognormal(size=(rows, 7))
    forest = iforest.IsolationForest(random_state=0).fit(X)
    scores, few = forest.anomaly_score(X), X[: rows // 20 + 50]
    return {
        "`fit`": lambda: iforest.IsolationForest().fit(X),
        "`anomaly_score`": lambda: forest.anomaly_score(X),
        "`path_length_by_tree`": lambda: forest.path_length_by_tree(X),
        "`explain`": lambda: forest.explain(X),
        "`trace`": lambda: forest.trees[0].trace(X[0]),
        "`flag_top`": lambda: iforest.flag_top(scores, 10),
        "`far_values`": lambda: iforest.far_values(X),
        "`auc`": lambda: iforest.auc(X[:, 0] > 2, scores),
        "`c`": lambda: iforest.c(np.arange(rows)),
        "`ExtendedIsolationForest`": lambda: fit_and_score(iforest.ExtendedIsolationForest, X),
        "`SCiForest`": lambda: fit_and_score(iforest.SCiForest, X),
        "`HalfSpaceTrees.update`": lambda: iforest.HalfSpaceTrees().update(X),
        "`WindowedForest.update`": lambda: iforest.WindowedForest().update(X),
        "`RandomCutForest.update` *": lambda: iforest.RandomCutForest().update(few),
        "`lof` *": lambda: baselines.lof(few),
        "`orca` *": lambda: baselines.orca(few),
    }


def fit_and_score(kind, X):
    return kind().fit(X).anomaly_score(X)


def main():
    command = [sys.executable, "-m", "iforest_lab", "--help"]
    print(f"--help: {milliseconds(lambda: subprocess.run(command, capture_output=True), 7):.0f} ms")
    print(f"server ready: {np.median([start_server() for _ in range(3)]):.0f} ms")
    small, large = calls(300), calls(100_000)
    print("\n| ms, with 7 columns | 300 rows | 100,000 rows |\n|---|---|---|")
    for name in small:
        print(
            f"| {name} | {milliseconds(small[name]):,.1f} | {milliseconds(large[name], 1):,.0f} |"
        )
    print("\n\\* On 65 and 5,050 rows.")


if __name__ == "__main__":
    main()

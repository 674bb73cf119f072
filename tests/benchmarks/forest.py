"""Fit plus score, beside the compiled peers: python -m tests.benchmarks.forest FOLDER

FOLDER holds the benchmark sets as .npz files. Each library runs on all cores, in turns.
"""

import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
from coniferest.isoforest import IsolationForest as Coniferest
from sklearn.ensemble import IsolationForest as Sklearn

import iforest

LIBRARIES = {
    "iforest": lambda X: iforest.IsolationForest(random_state=0).fit(X).anomaly_score(X),
    "coniferest": lambda X: -Coniferest(n_subsamples=256, random_seed=0).fit(X).score_samples(X),
    "scikit-learn": lambda X: -Sklearn(n_jobs=-1, random_state=0).fit(X).score_samples(X),
}


def main(folder):
    X = np.load(next(Path(folder).glob("*http.npz")))["X"]
    times = {name: [] for name in LIBRARIES}
    for _ in range(7):
        for name, run in LIBRARIES.items():
            start = time.perf_counter()
            run(X)
            times[name].append(time.perf_counter() - start)
    for name, seconds in times.items():
        ratio = np.median(seconds) / np.median(times["iforest"])
        print(f"{name}: {1000 * np.median(seconds):.0f} ms, {ratio:.1f}x")
    tracemalloc.start()
    LIBRARIES["iforest"](X)
    print(f"iforest's peak memory: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])

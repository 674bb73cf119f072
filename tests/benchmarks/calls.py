"""Every command's start and every public function: python -m tests.benchmarks.calls

Name sections to run only those: commands, functions, growth.
"""

import subprocess
import sys
import time

import numpy as np
from sklearn import ensemble

import iforest
from iforest import baselines, reference, training_data
from tests.browser.driver import serving


def milliseconds(work, turns=3, clock=time.perf_counter):
    times = []
    for _ in range(turns):
        start = clock()
        work()
        times.append(1000 * (clock() - start))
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


def growing_calls(rows=10_000, trees=100, columns=7):
    """The estimator's methods, imports, attribution and the reading of a record."""
    X = np.random.default_rng(0).lognormal(size=(rows, columns))
    gaps = np.where(X > 10, np.nan, X)
    forest = iforest.IsolationForest(trees, contamination=0.02, random_state=0).fit(X)
    model = ensemble.IsolationForest(n_estimators=trees, random_state=0).fit(gaps)
    imported = iforest.from_sklearn(model)
    return {
        "`fit` with `contamination`": lambda: forest.fit(X),
        "`fit_predict`": lambda: forest.fit_predict(X),
        "`decision_function`": lambda: forest.decision_function(X),
        "`path_length_by_part`": lambda: forest.path_length_by_part(X, 10),
        "`explain`": lambda: forest.explain(X),
        "`from_sklearn`": lambda: iforest.from_sklearn(model),
        "An import's scores, with gaps": lambda: imported.anomaly_score(gaps),
        "`mean_attribution`": lambda: training_data.mean_attribution(forest),
        "`quantiles` of every column": lambda: [
            training_data.quantiles(imported, column) for column in range(columns)
        ],
        "`is_training_table`": lambda: training_data.is_training_table(forest, X),
        "`reference.anomaly_scores` *": lambda: reference.anomaly_scores(X[::100], trees // 20),
    }


def growth():
    usual = growing_calls()
    larger = growing_calls(rows=100_000), growing_calls(trees=1000), growing_calls(columns=70)
    print("\n| 10,000 × 7, with 100 trees | Processor ms | 10× rows | 10× trees | 10× columns |")
    print("|---" * 5 + "|")
    for name, work in usual.items():
        base = milliseconds(work, 5, time.process_time)
        ratios = (milliseconds(calls[name], 3, time.process_time) / base for calls in larger)
        print(f"| {name} | {base:,.1f} | {' | '.join(f'{ratio:.1f}×' for ratio in ratios)} |")
    print("\nThe target is 10× at most.\n\n\\* On 100 rows, with 5 trees.")


def commands():
    command = [sys.executable, "-m", "iforest_lab", "--help"]
    print(f"--help: {milliseconds(lambda: subprocess.run(command, capture_output=True), 7):.0f} ms")
    print(f"server ready: {np.median([start_server() for _ in range(3)]):.0f} ms")


def functions():
    small, large = calls(300), calls(100_000)
    print("\n| ms, with 7 columns | 300 rows | 100,000 rows |\n|---|---|---|")
    for name in small:
        print(
            f"| {name} | {milliseconds(small[name]):,.1f} | {milliseconds(large[name], 1):,.0f} |"
        )
    print("\n\\* On 65 and 5,050 rows.")


if __name__ == "__main__":
    sections = {"commands": commands, "functions": functions, "growth": growth}
    for section in sys.argv[1:] or sections:
        sections[section]()

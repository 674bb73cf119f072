"""Whether cost grows no faster than the job: python -m tests.benchmarks.findings

Each work is timed at a usual size and at ten times that, so a ratio of up to 10 is in step.
"""

import contextlib
import io
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from sklearn import compose, ensemble, pipeline, preprocessing

import iforest
from iforest_lab import explain
from iforest_lab.cli import main
from tests.benchmarks.commands import table

ROWS, SHEETS = 19_000, 3


def seconds(work):
    """Of processor time."""
    start = time.process_time()
    with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
        work()
    return time.process_time() - start


def payments(rows, seed=0):
    """190,000 rows come from 26,000 vendors, of which a few have most."""
    random, n_vendors = np.random.default_rng(seed), rows * 26 // 190
    vendor = np.r_[:n_vendors, (n_vendors * random.random(rows - n_vendors) ** 4).astype(int)]
    items = random.poisson(40, rows) + 1
    return pd.DataFrame(
        {
            "paid": pd.date_range("2026-01-01", periods=rows, freq="min"),
            "vendor": [f"V{number}" for number in vendor],
            "region": random.choice(["north", "south", "east"], rows),
            "amount": (random.lognormal(4, 0.4, rows) * (1 + vendor % 9)).round(2),
            "items": items,
            "weight": (items * random.normal(2, 0.1, rows)).round(1),
        }
    )


def fitted_pipeline(healthy):
    steps = compose.make_column_transformer(
        (preprocessing.StandardScaler(), ["amount", "items", "weight"]),
        (preprocessing.OneHotEncoder(), ["region"]),
    )
    forest = ensemble.IsolationForest(contamination=0.01, random_state=0)
    return pipeline.make_pipeline(steps, forest).fit(healthy)


def command(*arguments):
    assert main(list(map(str, arguments))) == 0


def works(folder, rows, sheets):
    frame, healthy = payments(rows), payments(rows, seed=1)
    file, known, saved, out = (Path(folder, name) for name in ("t.csv", "r.csv", "t.iflab", "out"))
    frame.to_csv(file, index=False), healthy.to_csv(known, index=False)
    model = fitted_pipeline(healthy)
    found, piped = explain(frame, time="paid"), explain(frame, model)
    return {
        "`explain`": lambda: explain(frame),
        "with a reference as long": lambda: explain(frame, reference=healthy),
        "with `within`, up to 26,000 groups": lambda: explain(frame, within="vendor"),
        "with a pipeline": lambda: explain(frame, model),
        "with `time`, and every episode's reason": lambda: [
            episode.column for episode in explain(frame, time="paid").episodes
        ],
        "`to_frame`": piped.to_frame,
        "`report`, with `time`": lambda: found.report(out),
        "`save`, with a pipeline": lambda: piped.save(saved),
        "`score` on that lab file": lambda: command("score", saved, "-o", out),
        "`score --reference`": lambda: command("score", file, "--reference", known, "-o", out),
        "`report --within --time`": lambda: command(
            "report", file, "--within", "vendor", "--time", "paid", "-o", out
        ),
        f"`exercises`, {SHEETS} and {10 * SHEETS} sheets": lambda: command(
            "exercises", tempfile.mkdtemp(dir=folder), "--students", sheets, "--seed", sheets
        ),
    }


def against_treeshap():
    X = table(10_000)
    model = ensemble.IsolationForest(random_state=0).fit(X)
    ours = seconds(lambda: iforest.from_sklearn(model).explain(X))
    theirs = seconds(lambda: shap.TreeExplainer(model).shap_values(X, check_additivity=False))
    print(
        f"\nAttributions, 10,000 × 10: {ours:.2f} s; TreeSHAP {theirs:.1f} s, {theirs / ours:.0f}×"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _, usual, tenfold = (  # The first turn only imports.
            {name: seconds(work) for name, work in works(scratch, *size).items()}
            for size in ((500, 1), (ROWS, SHEETS), (10 * ROWS, 10 * SHEETS))
        )
    print(f"| Seconds of CPU | {ROWS:,} rows | {10 * ROWS:,} | Ratio | Target |")
    print("|---|---|---|---|---|")
    for name, took in usual.items():
        print(f"| {name} | {took:.2f} | {tenfold[name]:.2f} | {tenfold[name] / took:.1f} | 10 |")
    against_treeshap()

"""`iforest-lab score`, beside pandas with scikit-learn: python -m tests.benchmarks.tables

With the argument `small`: on 40 rows and on a workbook, beside release 0.1.0.
"""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks.baseline import REPOSITORY, environment_of, releases
from tests.benchmarks.commands import COLUMNS, run, table, with_bytecode, write_csv, write_xlsx

PEER = """
import sys, pandas, sklearn.ensemble
frame = pandas.read_csv(sys.argv[1])
forest = sklearn.ensemble.IsolationForest(n_estimators=int(sys.argv[3]), random_state=0, n_jobs=-1)
frame["anomaly_score"] = -forest.fit(frame).score_samples(frame)
frame.to_csv(sys.argv[2], index=False)
"""


def score(environment, path, *options):
    return run(environment, "-m", "iforest_lab", "score", path, "-o", f"{path}.out", *options)


def large(folder):
    environment, few = with_bytecode(environment_of(REPOSITORY), folder), write_csv(folder, 40)
    path = write_csv(folder, 1_000_000)
    score(environment, few), run(environment, "-c", PEER, few, f"{few}.out", 10)
    print("| `score`, 1,000,000 × 10 | Ours | pandas with scikit-learn | Lead | Target |")
    print("|---|---|---|---|---|")
    for trees, target in (100, 2), (1000, 5):
        ours = score(environment, path, "--trees", trees)
        theirs = run(environment, "-c", PEER, path, f"{path}.out", trees)
        lead = f"{theirs.seconds / ours.seconds:.1f}× ({theirs.processor / ours.processor:.1f}×)"
        print(f"| {trees:,} trees | {ours} | {theirs} | {lead} | {target}×, in no more memory |")


def small(folder):
    workbook = write_xlsx(Path(folder, "large.xlsx"), [COLUMNS, *table(100_000).tolist()])
    works = ("40 rows", write_csv(folder, 40), 9, 0.4), ("100,000 rows of xlsx", workbook, 3, 4)
    print("| `score`, the median run | 0.1.0 | Now | Target |\n|---|---|---|---|")
    with releases() as environments:
        both = [with_bytecode(environment, folder) for environment in environments.values()]
        for name, path, turns, target in works:
            runs = [[score(environment, path) for environment in both] for _ in range(turns)]
            before, now = (sorted(costs)[turns // 2] for costs in zip(*runs, strict=True))
            print(f"| {name} | {before} | {now} | {target} s |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (small if sys.argv[1:] == ["small"] else large)(scratch)

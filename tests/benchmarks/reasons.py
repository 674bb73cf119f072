"""Known faults in real tables, beside scikit-learn with TreeSHAP on the same rows.

IFOREST_DATA=folder python -m tests.benchmarks.reasons

A fault is found if its row is in the top k and its main reason is the column that was changed.
"""

import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import shap
from sklearn import ensemble

import iforest_lab
from iforest_lab import sets

FOLDER = Path(os.environ.get("IFOREST_DATA", "."))
SEEDS, FAULTS, TOP, MOST_ROWS, TREES = range(16, 24), 5, 20, 5000, 1000


class Trial(NamedTuple):
    table: pd.DataFrame
    right_columns: dict[int, set[str]]  # for each faulty row
    reference: pd.DataFrame | None = None
    within: str | None = None


def pump(name):
    """Its sensors, and which rows are faulty."""
    table = pd.read_csv(FOLDER / f"skab_{name}.csv", sep=";")
    return table.iloc[:, 1:9], table.anomaly.to_numpy() == 1


def healthy_tables():
    tables = {}
    for name in "annthyroid", "forestcover", "mammography", "pima", "satellite", "shuttle":
        X, is_anomaly = sets.load(name)
        tables[name] = pd.DataFrame(X[~is_anomaly]).add_prefix("x")
    for name in "other_9", "valve1_1":
        sensors, faulty = pump(name)
        tables[name] = sensors[: faulty.argmax()]
    salaries, payments = (
        pd.read_csv(FOLDER / "salaries.csv"),
        pd.read_csv(FOLDER / "payments.csv.gz"),
    )
    tables["salaries"] = salaries[["rank", "yrs.since.phd", "yrs.service", "salary"]]
    vendors = payments.VendorNum.value_counts().between(20, 200)
    tables["payments"] = payments.loc[payments.VendorNum.map(vendors), ["VendorNum", "Amount"]]
    return tables


def some_rows(table, random):
    """One stretch, so that time and groups stay as they are."""
    start = random.integers(max(len(table) - MOST_ROWS, 1))
    return table[start : start + MOST_ROWS].reset_index(drop=True)


def numbers(table):
    return table.drop(columns=["rank", "VendorNum"], errors="ignore").astype(float)


def typo(table, random):
    table, right = numbers(table), {}
    for row in random.choice(len(table), FAULTS, replace=False):
        column = random.choice(table.columns[table.loc[row] != 0])
        table.loc[row, column] *= 100
        right[row] = {column}
    return Trial(table, right)


def shifted_sensor(table, random):
    """The first half is the reference. A few later rows in a row are 4 to 10 sd off."""
    table = numbers(table)
    reference, later = table[: len(table) // 2], table[len(table) // 2 :].reset_index(drop=True)
    column = random.choice(table.columns[reference.std() > 0])
    rows = random.integers(len(later) - FAULTS) + np.arange(FAULTS)
    later.loc[rows, column] += (
        random.choice([-1, 1]) * random.uniform(4, 10) * reference[column].std()
    )
    return Trial(later, {row: {column} for row in rows}, reference)


def other_group(table, random):
    """A row gets another group's median, which lies outside the range of its own group."""
    within, column = table.columns[[0, -1]]
    table, right = table.astype({column: float}), {}
    groups = table.groupby(within)[column].agg(["min", "median", "max"])
    while len(right) < FAULTS:
        row, value = random.integers(len(table)), random.choice(groups["median"])
        own = groups.loc[table.loc[row, within]]
        if not own["min"] <= value <= own["max"]:
            table.loc[row, column], right[row] = value, {column}
    return Trial(table, right, within=within)


def broken_pair(table, random):
    """Of the two closest columns, one is moved from its lowest fifth to its 90th percentile."""
    table = numbers(table)
    closeness = table.corr("spearman").abs().fillna(0) - np.eye(table.shape[1])
    pair = random.permutation(closeness.stack().idxmax()).tolist()
    values = table[pair[0]]
    rows = random.choice(np.flatnonzero(values <= values.quantile(0.2)), FAULTS, replace=False)
    table.loc[rows, pair[0]] = values.quantile(0.9, interpolation="nearest")
    return Trial(table, {row: set(pair) for row in rows})


def ours(trial, seed):
    table = trial.table
    found = iforest_lab.explain(
        table, reference=trial.reference, within=trial.within, include=list(table), seed=seed
    )
    return found.ranks, lambda rows: [found.why(row).column for row in rows]


def theirs(trial, seed):
    """A group is given to it as a number, in the order of the groups' medians."""
    table = trial.table.copy()
    if trial.within:
        medians = table.groupby(trial.within)[table.columns[-1]].transform("median")
        table[trial.within] = medians.rank(method="dense")
    training = table if trial.reference is None else trial.reference
    model = ensemble.IsolationForest(n_estimators=TREES, random_state=seed).fit(training)
    ranks = pd.Series(model.score_samples(table)).rank(method="min").to_numpy()
    return ranks, lambda rows: by_treeshap(model, table.iloc[rows])


def by_treeshap(model, rows):
    if rows.shape[1] == 1:  # It fails on one column, where there is only one answer.
        return [rows.columns[0]] * len(rows)
    return rows.columns[
        shap.TreeExplainer(model).shap_values(rows, check_additivity=False).argmin(1)
    ]


def share_found(method, trial, seed):
    ranks, reasons = method(trial, seed)
    # Rows that tie share a rank, so a row is in the top k only if all that tie with it are.
    in_top = [row for row in trial.right_columns if (ranks <= ranks[row]).sum() <= TOP]
    right = [trial.right_columns[row] | {trial.within} for row in in_top]
    named = reasons(in_top) if in_top else []
    return (
        sum(name in columns - {None} for name, columns in zip(named, right, strict=True)) / FAULTS
    )


def planted_faults():
    tables, shares = healthy_tables(), defaultdict(list)
    kinds = {
        typo: list(tables),
        shifted_sensor: [
            "other_9",
            "valve1_1",
            "annthyroid",
            "satellite",
            "shuttle",
            "forestcover",
        ],
        other_group: ["salaries", "payments"],
        broken_pair: ["salaries", "annthyroid", "satellite", "shuttle", "forestcover", "other_9"],
    }
    for plant, names in kinds.items():
        for name in names:
            for seed in SEEDS:
                random = np.random.default_rng([seed, *name.encode()])
                trial = plant(some_rows(tables[name], random), random)
                shares[plant.__name__].append([share_found(m, trial, seed) for m in (ours, theirs)])
            print(
                plant.__name__, name, np.mean(shares[plant.__name__][-len(SEEDS) :], 0), flush=True
            )

    print(
        "\n| Fault | Planted | Ours | scikit-learn with TreeSHAP | Difference ± 2 standard errors |"
    )
    print("|---|---|---|---|---|")
    for kind, found in shares.items():
        (we, they), lead = np.mean(found, axis=0), np.subtract(*np.transpose(found))
        noise = 2 * lead.std(ddof=1) / np.sqrt(len(lead))
        cells = f"{FAULTS * len(found)} | {we:.0%} | {they:.0%} | {we - they:+.0%} ± {noise:.0%}"
        print(f"| {kind} | {cells} |")
    we, they = 1 - np.mean([np.mean(found, axis=0) for found in shares.values()], axis=0)
    print(f"\nMisses, each kind counting alike: {we:.1%} against {they:.1%}, or {we / they:.2f}")


def real_fault():
    sensors, faulty = pump("other_9")
    healthy, later, rows = sensors[:400], sensors[400:], np.flatnonzero(faulty[400:])
    print(f"\nOf {len(rows)} faulty rows, those whose main reason is an accelerometer:")
    for seed in range(10):
        model = ensemble.IsolationForest(random_state=seed).fit(healthy)
        runs = (
            iforest_lab.explain(later, model),
            iforest_lab.explain(later, None, healthy, seed=seed),
        )
        named = [[found.why(row).column or "" for row in rows] for found in runs]
        named.append(by_treeshap(model, later.iloc[rows]))
        counts = [sum(name.startswith("Accelerometer") for name in names) for names in named]
        print("seed {}: model alone {}, reference {}, TreeSHAP {}".format(seed, *counts))


if __name__ == "__main__":
    planted_faults()
    real_fault()

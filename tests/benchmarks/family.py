"""The family beside its peers, at equal settings: python -m tests.benchmarks.family

It needs the paper's sets and the `bench` extra. Run it with OMP_NUM_THREADS=1, so that every
library has one thread. They take turns, and a time is the median of its turns' processor time.
"""

import time
from functools import partial

import numpy as np
from isotree import IsolationForest as Isotree
from pysad.models import IForestASD
from river.anomaly import HalfSpaceTrees as RiverTrees

import iforest
from iforest_lab.sets import load
from tests.iforest.oracles import rrcf_stream

SETS = (
    "breastw",
    "ionosphere",
    "annthyroid",
    "mammography",
    "satellite",
    "shuttle",
    "smtp",
    "forestcover",
)
ISOTREE = {"sample_size": 256, "max_depth": 8, "ntrees": 100, "missing_action": "fail"}


def compare(name, y, ours, peer, turns=3):
    """Each of the two gives scores, of which the last len(y) are judged."""
    times, aucs = np.empty((2, turns, 2))
    for seed in range(turns):
        for i, run in enumerate((ours, peer)):
            start = time.process_time()
            scores = run(seed)
            times[seed, i] = 1000 * (time.process_time() - start)
            aucs[seed, i] = iforest.auc(y, scores[-len(y) :])
    (a, b), (p, q) = np.median(times, axis=0), aucs.mean(axis=0)
    print(f"| {name} | {a:,.0f} | {b:,.0f} | {b / a:.1f}× | {p:.3f} | {q:.3f} |", flush=True)


def batch(name, X, y, ours, **options):
    compare(
        name,
        y,
        lambda seed: ours(random_state=seed).fit(X).anomaly_score(X),
        lambda seed: Isotree(**ISOTREE, **options, nthreads=1, random_seed=seed).fit(X).predict(X),
    )


def our_stream(kind, parts, seed):
    return np.concatenate(list(map(kind(random_state=seed).update, parts)))


def river_stream(X, seed):
    limits = dict(enumerate(zip(X[:250].min(axis=0), X[:250].max(axis=0), strict=True)))
    model, scores = RiverTrees(25, 15, 250, limits, seed), []
    for row in X.tolist():
        scores.append(model.score_one(x := dict(enumerate(row))))
        model.learn_one(x)
    return scores


def pysad_stream(X, seed):
    model, scores = IForestASD(X[:256], 256, drift_threshold=0.25, random_state=seed), []
    for row in X[256:]:
        scores.append(np.ravel(model.score_partial(row))[0])
        model.fit_partial(row)
    return scores


def streams(X, y):
    for ours, peer, n in (
        (iforest.RandomCutForest, rrcf_stream, 2000),
        (iforest.HalfSpaceTrees, river_stream, 4000),
        (iforest.WindowedForest, pysad_stream, 1000),
    ):
        run = partial(our_stream, ours, np.split(X[:n], n))  # a row at a time, as the peers must
        compare(f"`{ours.__name__}`, {n:,} rows", y[256:n], run, partial(peer, X[:n]), turns=1)


def main():
    print("| Run | Ours, ms | Peer, ms | Ratio | Our AUC | Peer's AUC |\n|---|---|---|---|---|---|")
    for name in SETS:
        X, y = load(name)
        options = {"ndim": X.shape[1], "coefs": "normal", "standardize_data": False}
        batch(f"Extended, {name}", X, y, iforest.ExtendedIsolationForest, ntry=1, **options)
    options = {"ndim": 2, "ntry": 10, "prob_pick_avg_gain": 1, "penalize_range": True}
    masking = iforest.datasets.clustered_anomalies(4096, 0.1, 1.95, 0.09)
    for name, data in ("masking data", masking), ("mammography", load("mammography")):
        batch(f"SCiForest, {name}", *data, iforest.SCiForest, **options)
    streams(*load("shuttle"))


if __name__ == "__main__":
    main()

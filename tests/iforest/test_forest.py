"""What holds for any table."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import iforest
from iforest import IsolationForest

shapes = st.tuples(st.integers(2, 40), st.integers(1, 4))
any_float = st.floats(allow_nan=False, allow_infinity=False)
whole_tables = arrays(float, shapes, elements=st.integers(-50, 50).map(float))
tables = whole_tables | arrays(float, shapes, elements=any_float)
seeds = st.integers(0, 2**64 - 1)
forests = st.builds(
    IsolationForest,
    n_estimators=st.integers(1, 5),
    max_samples=st.none() | st.integers(2, 50),
    max_depth=st.sampled_from(["auto", None, 2]),
    random_state=seeds,
)


def same_tree(a, b):
    pairs = zip([a.sample, *a.arrays().values()], [b.sample, *b.arrays().values()], strict=True)
    return all(np.array_equal(x, y, equal_nan=True) for x, y in pairs)


@given(forests, tables)
def test_the_record_is_what_the_papers_recursion_would_give(forest, X):
    forest.fit(X)
    limit = {"auto": np.ceil(np.log2(forest.psi)), None: np.inf, 2: 2}[forest.max_depth]

    def check(tree, node, rows, depth):
        assert (tree.size[node], tree.depth[node]) == (len(rows), depth)
        assert tree.is_cut[node] == (depth < limit and (rows != rows[0]).any())
        if not tree.is_cut[node]:
            return 1
        values, threshold = rows[:, tree.column[node]], tree.threshold[node]
        assert (tree.low[node], tree.high[node]) == (values.min(), values.max())
        assert values.min() < threshold <= values.max()
        left = check(tree, tree.left[node], rows[values < threshold], depth + 1)
        return 1 + left + check(tree, tree.left[node] + 1, rows[values >= threshold], depth + 1)

    for tree in forest.trees:
        assert len(set(tree.sample)) == min(forest.max_samples or len(X), len(X))
        assert check(tree, 0, X[tree.sample], 0) == len(tree)


@given(forests, tables)
def test_trace_agrees_with_score(forest, X):
    forest.fit(X)
    h = []
    for tree in forest.trees:
        steps = tree.trace(X[0])
        assert all((step.value < step.threshold) == (step.side == "left") for step in steps)
        h.append(len(steps) + iforest.c(steps[-1].rows_left if steps else forest.psi))
    assert forest.path_length_by_tree(X)[0] == pytest.approx(h)
    assert forest.anomaly_score(X)[0] == pytest.approx(2 ** (-np.mean(h) / iforest.c(forest.psi)))


@given(forests, whole_tables, st.integers(-1000, 1000), st.floats(1e-12, 1e12))
def test_shifting_and_scaling_a_column_changes_nothing(forest, X, shift, scale):
    moved = X.copy()
    moved[:, 0] = (X[:, 0] + shift) * scale
    assert (forest.fit(X).anomaly_score(X) == forest.fit(moved).anomaly_score(moved)).all()


@given(tables, seeds, st.integers(2, 50), st.integers(0, 9))
def test_a_seed_gives_the_same_trees_however_many_follow(X, seed, psi, more):
    few, many = (IsolationForest(n, psi, random_state=seed).fit(X) for n in (3, 3 + more))
    assert all(map(same_tree, few.trees, many.trees, strict=False))


def test_trees_do_not_depend_on_the_batch_that_they_grow_in():
    X = np.random.default_rng(0).normal(size=(9000, 3))
    few, many = (IsolationForest(n, 4000, random_state=5).fit(X) for n in (10, 30))
    assert all(map(same_tree, few.trees, many.trees, strict=False))
    assert not same_tree(many.trees[0], many.trees[8])


def test_an_unseeded_forest_differs_each_time_and_can_be_repeated():
    X = iforest.datasets.blob().X
    first, second = IsolationForest().fit(X), IsolationForest().fit(X)
    assert not same_tree(first.trees[0], second.trees[0])
    assert same_tree(first.trees[0], IsolationForest(random_state=first.seed).fit(X).trees[0])


@pytest.mark.parametrize("psi", [2, 3, 4])
def test_every_subsample_is_equally_likely(psi):
    forest = IsolationForest(30_000, psi, random_state=0).fit(np.arange(6))
    _, counts = np.unique(forest.samples, axis=0, return_counts=True)
    assert len(counts) == {2: 15, 3: 20, 4: 15}[psi]
    assert counts == pytest.approx(counts.mean(), rel=0.1)


@pytest.mark.parametrize(("n", "d"), [(400, 1), (1001, 2), (8193, 3), (2500, 90)])
@pytest.mark.parametrize(("max_depth", "height_limit"), [("auto", None), (None, None), (None, 3)])
def test_many_rows_at_once_score_as_they_do_alone(n, d, max_depth, height_limit):
    X = np.random.default_rng(n).normal(size=(n, d)).round(1)
    forest = IsolationForest(30, max_depth=max_depth, random_state=0).fit(X)
    cuts = np.flatnonzero(forest.nodes.is_cut)[: n // 2]
    X[np.arange(len(cuts)), forest.nodes.column[cuts]] = forest.nodes.threshold[cuts]  # exact ties
    walked = np.transpose([tree.h[tree.leaves(X, height_limit)] for tree in forest.trees])
    assert (forest.path_length_by_tree(X, height_limit) == walked).all()
    assert forest.anomaly_score(X, height_limit)[-1] == forest.anomaly_score(X[-1], height_limit)


@given(tables, seeds, st.integers(1, 6))
def test_a_height_limit_at_scoring_equals_one_at_training(X, seed, limit):
    full, short = (IsolationForest(5, max_depth=d, random_state=seed).fit(X) for d in (None, limit))
    assert (full.path_length(X, height_limit=limit) == short.path_length(X)).all()


@given(forests, whole_tables)
def test_each_row_lies_in_the_cell_of_its_leaf(forest, X):
    tree = forest.fit(X).trees[-1]
    lows, highs = tree.cells(X.min(axis=0), X.max(axis=0) + 1)
    leaves = tree.leaves(X)
    assert ((lows[leaves] <= X) & (highs[leaves] > X)).all()
    volumes = (highs - lows).prod(axis=1)
    assert volumes[~tree.is_cut].sum() == pytest.approx(volumes[0])


@pytest.mark.parametrize("convert", [np.asfortranarray, np.float32, np.int16, np.ndarray.tolist])
def test_the_type_and_layout_of_the_input_do_not_matter(convert):
    X = np.random.default_rng(0).integers(0, 999, (600, 3)).astype(float)
    forest = IsolationForest(random_state=0)
    assert (
        forest.fit(convert(X)).anomaly_score(convert(X)) == forest.fit(X).anomaly_score(X)
    ).all()


def test_the_record_is_read_only_and_a_refit_replaces_it():
    forest = IsolationForest(random_state=0).fit([0, 1, 10])
    with pytest.raises(ValueError, match="read-only"):
        forest.trees[0].threshold[0] = 0
    assert forest.fit([0, 1, 10, 20]).trees[0].high[0] == 20


def test_memory_does_not_grow_with_rows_times_trees():
    def peak(n):
        X = np.random.default_rng(0).normal(size=(n, 3))
        tracemalloc.start()
        IsolationForest(random_state=0).fit(X).anomaly_score(X)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert (peak(1_500_000) - peak(300_000)) / 1_200_000 < 32  # bytes a row, with 100 trees


@pytest.mark.parametrize(
    "settings",
    [{"n_estimators": 0}, {"max_samples": 1}, {"max_samples": 0.5}, {"max_depth": "deep"},
     {"max_depth": True}, {"random_state": -1}],
)  # fmt: skip
def test_a_bad_argument_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        IsolationForest(**settings)


def test_scoring_before_fitting_says_so():
    with pytest.raises(ValueError, match="call fit first"):
        IsolationForest().anomaly_score([1, 2])


def test_the_library_imports_numpy_and_the_standard_library_only():
    code = (
        "import sys, numpy.random; before = set(sys.modules); import iforest;"
        "print({m.split('.')[0] for m in set(sys.modules) - before}"
        " - sys.stdlib_module_names - {'numpy'}"
        " - {'_missing_stdlib_info'})"  # Python's own, but not on its list
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "{'iforest'}"


def test_a_table_large_enough_for_threads_scores_as_its_parts_do():
    X = np.random.default_rng(0).normal(size=(200_001, 2))
    forest = IsolationForest(5, random_state=0).fit(X)
    parts = [forest.anomaly_score(part) for part in np.array_split(X, 3)]
    assert np.array_equal(forest.anomaly_score(X), np.concatenate(parts))

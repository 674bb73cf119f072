"""The extended forest and SCiForest."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iforest import ExtendedIsolationForest, IsolationForest, SCiForest, auc, c
from iforest.datasets import clustered_anomalies
from tests.iforest.test_forest import seeds, tables

KINDS = ExtendedIsolationForest, SCiForest
both = pytest.mark.parametrize("kind", KINDS)
forests = st.one_of(
    st.builds(
        kind,
        n_estimators=st.integers(1, 4),
        max_samples=st.none() | st.integers(2, 50),
        max_depth=st.sampled_from(["auto", None]),
        random_state=seeds,
    )
    for kind in KINDS
)
GAUSSIAN = np.random.RandomState(0).standard_normal((600, 5))
PLANTED = np.c_[[0.0, 1, 2, 3, 4, 5, 7, 50], [3.0, 1, 4, 1, 5, 9, 2, -40]]


@given(forests, tables)
def test_every_node_holds_the_rows_that_are_routed_to_it(forest, X):
    for tree in forest.fit(X).trees:
        reached = [tree.path(leaf) for leaf in tree.leaves(X[tree.sample])]
        assert (np.bincount(np.concatenate(reached), minlength=len(tree)) == tree.size).all()


@given(forests, tables)
def test_the_trace_adds_up_to_the_path_length(forest, X):
    def counted(step):
        far = abs(step.value - step.threshold) > step.high - step.low
        return not (far and isinstance(forest, SCiForest))

    forest.fit(X)
    x = X[0][::-1] / 2
    for tree, h in zip(forest.trees, forest.path_length_by_tree([x])[0], strict=True):
        steps = tree.trace([x])
        left = steps[-1].rows_left if steps else len(tree.sample)
        assert h == pytest.approx(sum(map(counted, steps)) + c(left), abs=1e-9)
        assert all((step.side == "left") == (step.value < step.threshold) for step in steps)


@both
@pytest.mark.parametrize("max_depth", ["auto", None])
def test_many_rows_at_once_score_as_each_does_alone(kind, max_depth):
    forest = kind(10, max_depth=max_depth, random_state=0).fit(GAUSSIAN)
    X = np.random.RandomState(1).normal(0, 3, (9000, 5))
    alone = [forest.anomaly_score(x)[0] for x in X[::90]]
    assert forest.anomaly_score(X)[::90] == pytest.approx(alone)


@pytest.mark.parametrize("n", [1, 12, 64, 65, 300])
def test_a_wide_table_is_routed_as_its_traces_say_however_few_its_rows(n):
    X = np.random.RandomState(0).standard_normal((300, 40))
    forest = ExtendedIsolationForest(3, random_state=0).fit(X)
    walked = np.column_stack([tree.h[tree.leaves(X[:n])] for tree in forest.trees])
    assert (forest.path_length_by_tree(X[:n]) == walked).all()


@both
def test_more_trees_leave_the_earlier_ones_as_they_were(kind):
    few, many = (kind(n, random_state=3).fit(GAUSSIAN.round()) for n in (3, 140))
    assert (few.path_length_by_tree(GAUSSIAN) == many.path_length_by_tree(GAUSSIAN)[:, :3]).all()
    assert many.split(2)[0].trees[2].trace(GAUSSIAN[0]) == few.trees[2].trace(GAUSSIAN[0])


@both
def test_duplicates_constants_and_extreme_scales(kind):
    def scores(X, n=100):
        return kind(n, random_state=0).fit(X).anomaly_score(X)

    assert (scores(np.ones((40, 3))) == 0.5).all()
    for moved in PLANTED + 1.7e9, PLANTED * 1e-9, PLANTED * 1e300:
        assert scores(moved) == pytest.approx(scores(PLANTED), abs=0.01)
    with_constant = np.c_[PLANTED, np.full(8, 1e200)]
    assert scores(with_constant, 2000) == pytest.approx(scores(PLANTED, 2000), abs=0.015)
    extremes = np.array([[-1e308, 0, 1, 2, 3, 1e308], [1e308, 2, 0, 1, 5, 1e308]]).T
    assert set(scores(extremes).argsort()[-2:]) == {0, 5}
    assert scores([1, 1, 1, np.nextafter(1, 2)])[3] == pytest.approx(0.726, abs=0.001)


@both
def test_explain_says_why_it_cannot(kind):
    with pytest.raises(ValueError, match="oblique cut mixes columns"):
        kind(3).fit(GAUSSIAN).explain(GAUSSIAN)


@pytest.mark.parametrize("level", [1, 2, 4])
def test_the_extension_level_counts_the_columns_of_a_cut(level):
    forest = ExtendedIsolationForest(20, extension_level=level, random_state=0).fit(GAUSSIAN)
    steps = [step for tree in forest.trees for step in tree.trace(GAUSSIAN[0])]
    assert {len(step.weights) for step in steps} == {level + 1}
    assert {column for step in steps for column in step.weights} == set(range(5))
    for step in steps:
        assert step.value == pytest.approx(sum(GAUSSIAN[0, j] * w for j, w in step.weights.items()))


def test_level_0_is_the_standard_forest_and_too_high_a_level_is_refused():
    flat = ExtendedIsolationForest(extension_level=0, random_state=1).fit(GAUSSIAN)
    standard = IsolationForest(random_state=1).fit(GAUSSIAN)
    assert (flat.explain(GAUSSIAN) == standard.explain(GAUSSIAN)).all()
    with pytest.raises(ValueError, match="extension_level must be a whole number from 0 to 4"):
        ExtendedIsolationForest(extension_level=5).fit(GAUSSIAN)


@pytest.mark.parametrize("seed", range(5))
def test_extended_scores_vary_far_less_around_a_circle(seed):
    X, turn = np.random.RandomState(seed).standard_normal((2000, 2)), np.linspace(0, 2 * np.pi, 200)
    standard, extended = (
        kind(300, random_state=seed).fit(X).anomaly_score(5 * np.c_[np.cos(turn), np.sin(turn)])
        for kind in (IsolationForest, ExtendedIsolationForest)
    )
    assert extended.var() < standard.var() / 5


def test_extended_depths_are_those_of_the_papers_recursion():
    random, X = np.random.RandomState(0), GAUSSIAN[:16, :3] * [1, 2, 5]

    def depths(rows, depth):
        if len(rows) < 2 or depth == 4:
            return np.isin(np.arange(16), rows) * (depth + c(len(rows)))
        point = random.uniform(X[rows].min(axis=0), X[rows].max(axis=0))
        left = (X[rows] - point) @ random.standard_normal(3) < 0
        return depths(rows[left], depth + 1) + depths(rows[~left], depth + 1)

    h = np.array([depths(np.arange(16), 0) for _ in range(1500)])
    ours = ExtendedIsolationForest(6000, random_state=0).fit(X).path_length(X)
    assert (abs(ours - h.mean(axis=0)) < 4 * h.std(axis=0) / np.sqrt(1200)).all()


def test_each_sciforest_cut_is_the_best_split_of_its_plane():
    for tree in SCiForest(5, 60, max_depth=None, random_state=0).fit(GAUSSIAN).trees:
        X = GAUSSIAN[tree.sample]
        assert (tree.is_cut == (tree.size > 2)).all()
        for node in np.flatnonzero(tree.is_cut):
            rows = X[tree.leaves(X, tree.depth[node]) == node]
            y = np.sort(rows[:, tree.tilt.columns[node]] @ tree.tilt.weights[node])
            spread = [y[:i].std() + y[i:].std() for i in range(1, len(y))]
            assert spread[tree.size[tree.left[node]] - 1] <= min(spread) + 1e-4 * y.std()


def test_sciforest_ignores_units_and_tells_far_from_very_far():
    forest = SCiForest(30, random_state=0)
    scores = forest.fit(GAUSSIAN).anomaly_score(GAUSSIAN)
    near, far = forest.anomaly_score([[4] * 5, [400] * 5])
    assert near < far
    stretched = GAUSSIAN * [1, 1e3, 1e-6, 1, 7]
    assert forest.fit(stretched).anomaly_score(stretched) == pytest.approx(scores, abs=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_sciforest_unmasks_clustered_anomalies(seed):
    X, is_anomaly = clustered_anomalies(4096, 0.1, 1.95, 0.09, seed)
    assert auc(is_anomaly, SCiForest(random_state=seed).fit(X).anomaly_score(X)) >= 0.98

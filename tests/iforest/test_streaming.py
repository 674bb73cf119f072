"""The three streaming detectors."""

import pickle
from collections import Counter
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysad.models import IForestASD
from river.anomaly import HalfSpaceTrees as RiverTrees
from scipy.stats import chi2_contingency, spearmanr

from iforest import HalfSpaceTrees, IsolationForest, RandomCutForest, WindowedForest, auc, c
from iforest.streaming import rolling_spread, shingles, web_traffic
from tests.iforest.oracles import rrcf_batch, rrcf_stream
from tests.iforest.test_forest import seeds, tables

KINDS = RandomCutForest, partial(HalfSpaceTrees, max_depth=8), WindowedForest
each = pytest.mark.parametrize("kind", KINDS, ids=["random cut", "half-space", "windowed"])


def gaussian(n, seed=0, columns=2):
    return np.random.RandomState(seed).standard_normal((n, columns))


def planted(n, seed=0):
    X, is_anomaly = gaussian(n, seed, 3), np.arange(n) % 25 == 7
    X[is_anomaly] *= 4.5 / np.linalg.norm(X[is_anomaly], axis=1, keepdims=True)
    return X, is_anomaly


@each
@settings(max_examples=25)
@given(tables, st.lists(st.integers(0, 40)), seeds)
def test_scores_do_not_depend_on_how_the_stream_is_split(kind, X, splits, seed):
    whole, model = kind(3, 5, random_state=seed).update(X), kind(3, 5, random_state=seed)
    parts = np.concatenate([model.update(part) for part in np.split(X, sorted(splits))])
    assert np.array_equal(whole, parts, equal_nan=True)
    assert (np.isfinite(whole) == (np.arange(len(X)) >= 5)).all()


@each
@pytest.mark.parametrize("bad", [[[0, 0], [1, np.nan]], [[np.inf, 0]], [[1, 2, 3]], [["a", 1]]])
def test_a_bad_row_is_refused_and_leaves_the_model_as_it_was(kind, bad):
    model = kind(3, 8, random_state=0)
    model.update(gaussian(15))
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match="column"):
        model.update(bad)
    assert pickle.dumps(model) == before


@each
def test_a_refused_or_empty_first_call_fixes_no_columns(kind):
    model = kind()
    with pytest.raises(ValueError, match="row 0, column 1"):
        model.update([[1, np.nan]])
    assert len(model.update([])) == 0
    assert np.isnan(model.update([[1, 2, 3]])).all()


@each
def test_memory_stays_flat(kind):
    model, sizes = kind(5, 16, random_state=0), []
    for turn in range(8):
        model.update(gaussian(96, turn) + 9 * turn)
        sizes.append(len(pickle.dumps(model)))
    assert max(sizes) < 1.25 * sizes[0]


@each
def test_columns_are_matched_by_name(kind):
    frame = pd.DataFrame(gaussian(20), columns=["a", "b"])
    model = kind(3, 8, random_state=0)
    scores = [model.update(frame.iloc[0].to_dict()), model.update(frame[["b", "a"]][1:])]
    expected = kind(3, 8, random_state=0).update(frame.to_numpy())
    assert np.array_equal(np.concatenate(scores), expected, equal_nan=True)


@each
def test_duplicates_constants_and_extreme_scales(kind):
    def scores(X):
        return kind(20, 32, random_state=0).update(X)[32:]

    X = (gaussian(70) * 64).round()
    X[50] = 900
    assert np.ptp(scores(np.ones((70, 2)))) == 0
    for moved in X + 1.7e9, X * 1e-9, X * 1e300:
        assert scores(moved) == pytest.approx(scores(X))
    assert spearmanr(scores(np.c_[X, np.full(70, 1e200)]), scores(X)).statistic > 0.75
    X[50] = -1.7e308, 1.7e308
    assert scores(X)[18] >= np.sort(scores(X))[-3]


@each
def test_a_stream_that_starts_flat_is_not_blind_for_ever(kind):
    X = np.r_[np.zeros((64, 2)), gaussian(130)]
    X[-1] = 9
    scores = kind(20, 64, random_state=0).update(X)
    assert scores[-1] > np.quantile(scores[128:], 0.9)


@each
@pytest.mark.parametrize("window", [16, 64])
@pytest.mark.parametrize("jump", [-500, 1e-6, 500])
def test_a_jump_after_a_flat_window_is_noticed_at_once(kind, window, jump):
    if kind is RandomCutForest:
        window += 1  # Its window includes the new row.
    for before in [], gaussian(window, columns=1).ravel():
        values = np.r_[before, np.full(2 * window, 100.0), 100 + jump]
        scores = kind(20, window, random_state=0).update(values)
        assert scores[-1] > scores[-2] + 0.1


@each
@pytest.mark.parametrize("seed", range(4))
def test_a_jump_in_one_flat_column_is_noticed_and_leaves_earlier_scores_alone(kind, seed):
    X = np.c_[gaussian(100, seed), np.full(100, 5.0)]
    calm = kind(20, 64, random_state=seed).update(X)
    X[-1] = 0, 0, 500
    scores = kind(20, 64, random_state=seed).update(X)
    assert scores[-1] >= np.nanmax(calm)
    assert np.array_equal(scores[:-1], calm[:-1], equal_nan=True)


def test_a_jump_scores_as_in_a_forest_that_holds_it_and_a_lasting_one_is_learned():
    X = np.r_[np.zeros(32), 7][:, None]
    model = WindowedForest(20, 32, threshold=1, random_state=0)
    expected = IsolationForest(20, random_state=0).fit(X).anomaly_score(X)[-1]
    assert model.update(X)[-1] == pytest.approx(expected)
    assert (model.update(np.full(40, 7))[-1], model.refits) == (0.5, 1)


@pytest.mark.parametrize("window", [2, 3, 5, 8, 9, 32])
@pytest.mark.parametrize("jump", [-500, 0, 2.5, 5 + 1e-6, 500])
@pytest.mark.parametrize("noisy_columns", [0, 1])
def test_a_second_jump_is_noticed_wherever_the_windows_fall(window, jump, noisy_columns):
    for start, flat in product(range(0, window, 1 + window // 8), [window, 3 * window + 1]):
        values = np.r_[np.zeros(window + start), np.full(flat, 5.0), jump]
        X = np.c_[values, gaussian(len(values), columns=noisy_columns)]
        cut_off_at_once = 2 ** (-1 / c(window + 1))
        assert WindowedForest(5, window).update(X)[-1] == pytest.approx(cut_off_at_once)
        no_mass = np.log2(5 * window * 2**4 + 1)
        assert HalfSpaceTrees(5, window, max_depth=4).update(X)[-1] == pytest.approx(no_mass)


def test_the_trees_judge_a_change_after_a_stretch_shorter_than_the_window():
    model = WindowedForest(20, 8, random_state=0)
    scores = model.update(np.r_[np.zeros(5), np.full(7, 5.0), 500])
    assert scores[-1] == scores[-2] == model.forest.anomaly_score(5)


def test_a_second_jump_that_lasts_is_learned():
    model = WindowedForest(20, 8, random_state=0)
    model.update(np.r_[np.zeros(5), np.full(19, 5.0)])
    assert model.refits == 0  # Its forest still holds both values.
    assert (model.update(np.full(9, 500))[-1], model.refits) == (0.5, 1)


def shapes(forest):
    return Counter((tuple(tree.column), tuple(tree.size)) for tree in forest.trees)


def test_insert_and_delete_leave_the_trees_distributed_as_a_batch_fit_does():
    X, strays = np.array([[0, 0], [1, 3], [4, 1], [4, 1], [9, 2.0]]), [[-6, 5], [2, 20], [1, 3]]
    streamed = RandomCutForest(4000, 8, random_state=1).fit([strays[0], X[4]])
    numbers = [streamed.insert(row) for row in (X[2], strays[1], X[0], strays[2], X[3], X[1])]
    for number in 0, numbers[1], numbers[3]:
        streamed.delete(number)

    def p_value(rows):
        counts = [shapes(streamed), shapes(RandomCutForest(4000, random_state=2).fit(rows))]
        return chi2_contingency(pd.DataFrame(counts).fillna(0)).pvalue

    assert p_value(X) > 0.01
    assert p_value(X * [1, 1.3]) < 1e-6


@settings(max_examples=40)
@given(tables, seeds)
def test_a_random_cut_tree_holds_exactly_its_latest_rows(X, seed):
    forest = RandomCutForest(3, 6, random_state=seed).fit(X)
    forest.update(X[::-1])
    rows = np.r_[X, X[::-1]]
    for tree in forest.trees:
        assert tree.sample[-2:].tolist() == [len(rows) - 2, len(rows) - 1]
        held = rows[tree.sample]
        assert (~tree.is_cut).sum() == len(np.unique(held + 0.0, axis=0))
        for node in range(len(tree)):
            inside = held[tree.leaves(held, tree.depth[node]) == node]
            assert len(inside) == tree.size[node]
            if tree.is_cut[node]:
                values = inside[:, tree.column[node]]
                assert (tree.low[node], tree.high[node]) == (values.min(), values.max())


def test_a_random_cut_forest_can_be_emptied_and_filled_again():
    forest = RandomCutForest(5, 4, random_state=0)
    for number in [forest.insert(row) for row in ([0, 0], [1, 1], [0, 0])]:
        forest.delete(number)
    with pytest.raises(ValueError, match="no tree holds row 1"):
        forest.delete(1)
    numbers = [forest.insert(row) for row in ([5, 5], [5, 5], [5, 5], [7, 5])]
    assert list(map(forest.codisp, numbers)) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 3])


def test_codisp_agrees_with_rrcf():
    X = gaussian(24) * [1, 4]
    theirs, forest = rrcf_batch(X, 300), RandomCutForest(3000, random_state=0).fit(X)
    ours = forest.anomaly_score(X)
    assert ours == pytest.approx([forest.codisp(i) for i in range(len(X))])
    assert (abs(ours - theirs.mean(axis=0)) < 4 * theirs.std(axis=0) / np.sqrt(270)).all()

    X = planted(70)[0]
    ours, theirs = RandomCutForest(400, 24, random_state=0).update(X), rrcf_stream(X, 0, 80, 24)
    assert np.corrcoef(ours[24:], theirs[24:])[0, 1] > 0.97
    assert ours[24:].mean() == pytest.approx(theirs[24:].mean(), rel=0.05)


@pytest.mark.parametrize("row", [[0.1, 0.2], [2.5, 0], [-30, 9]])
def test_the_score_of_a_new_row_is_its_mean_codisp_on_insertion(row):
    forest = RandomCutForest(4000, 21, random_state=0).fit(gaussian(20))
    expected = forest.anomaly_score(row)[0]
    assert forest.codisp(forest.insert(row)) == pytest.approx(expected, rel=0.04)


def test_half_space_mass_is_the_last_windows_count_times_two_to_the_depth():
    model, most = HalfSpaceTrees(7, 10, max_depth=12, random_state=0), 70 * 2**12 + 1
    model.update([0.0] * 8 + [1.0] * 2)
    # Equal rows stay together to the bottom. The window that is filling does not count yet.
    assert model.update([0.0, 1.0] * 5) == pytest.approx(
        np.log2(most / (7 * np.array([8, 2] * 5) * 2**12 + 1))
    )
    assert model.update(1.0) == pytest.approx(np.log2(most / (7 * 5 * 2**12 + 1)))
    at_root = HalfSpaceTrees(7, 10, max_depth=12, size_limit=1).update(np.arange(11))[-1]
    assert at_root == pytest.approx(np.log2(most / 71))


def test_half_space_trees_rank_as_well_as_rivers():
    X, is_anomaly = planted(1000)
    river, theirs = RiverTrees(25, 8, 250, dict.fromkeys(range(3), (-4.5, 4.5)), seed=0), []
    for row in X:
        theirs.append(river.score_one(x := dict(enumerate(row))))
        river.learn_one(x)
    ours = HalfSpaceTrees(max_depth=8, random_state=0).update(X)[250:]
    assert auc(is_anomaly[250:], ours) > auc(is_anomaly[250:], theirs[250:]) - 0.02 > 0.93
    assert spearmanr(ours, theirs[250:]).statistic > 0.8


@pytest.mark.parametrize("seed", range(8))
def test_the_windowed_forest_refits_on_drift_and_not_otherwise(seed):
    model = WindowedForest(random_state=seed)
    model.update(planted(256 * 8, seed)[0])
    assert model.refits == 0
    during, after = model.update(gaussian(256 * 4, seed, 3) + 4).reshape(4, -1)[[0, -1]]
    assert model.refits == 1
    assert during.mean() > 0.6 > 0.5 > after.mean()


def test_the_windowed_forest_refits_when_pysad_does():
    X = gaussian(128 * 6) + np.repeat([0, 0, 5, 5, 5, -5], 128)[:, None]
    ours = WindowedForest(30, 128, drift_rate=0.4, random_state=0)
    theirs = IForestASD(X[:128], 128, drift_threshold=0.4, n_estimators=30, random_state=0)
    ours.update(X[:128])
    refitted = []
    for window in np.split(X[128:], 5):
        before = ours.forest, theirs.reference_window_X
        ours.update(window)
        theirs.fit(window)
        refitted.append(ours.forest is not before[0])
        assert refitted[-1] == (theirs.reference_window_X is not before[1])
    assert refitted == [False, True, False, False, True]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: WindowedForest(drift_rate=2), "drift_rate"),
        (lambda: HalfSpaceTrees(window_size=1), "window_size"),
        (lambda: HalfSpaceTrees(max_depth=40), "max_depth"),
        (lambda: RandomCutForest(max_samples=None).update([1, 2]), "call fit first"),
        (lambda: RandomCutForest().anomaly_score([1]), "no trees yet"),
        (lambda: RandomCutForest().insert([[1], [2]]), "one row"),
        (lambda: web_traffic([("flood", 3)]), "flood"),
        (lambda: shingles([1, np.nan], 2), "row 1"),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_features_look_only_backwards():
    assert shingles([1, 2, 3, 4], 3).tolist() == [[1, 2, 3], [2, 3, 4]]
    assert shingles([1], 3).shape == (0, 3)
    assert rolling_spread([5, 5, 9], 2).ravel() == pytest.approx([0, np.log(3)])


@pytest.mark.parametrize("kind", ["spike", "outage", "drift"])
def test_an_event_leaves_the_past_alone(kind):
    quiet, eventful = web_traffic([]).values, web_traffic([(kind, 90)]).values
    assert np.flatnonzero(quiet != eventful)[0] == 90

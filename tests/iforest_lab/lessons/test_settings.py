import re

import numpy as np
import pytest

from iforest import IsolationForest
from iforest.utils.progress import finish
from iforest_lab import sets
from iforest_lab.compute.score_maps import pixel_centres
from iforest_lab.lessons.settings import trials as settings
from iforest_lab.lessons.settings.state import Settings
from tests.iforest_lab.visits import html, settle, start, status, visit

SEEDS = range(5)


def mean_auc(name, train="all", trees=100, psi=256):
    areas = [finish(settings.trial(name, train, trees, psi, seed)).auc for seed in range(10)]
    return np.mean(areas), np.std(areas)


def test_more_trees_steady_the_result_and_then_add_nothing():
    assert mean_auc("ionosphere", trees=100)[1] < mean_auc("ionosphere", trees=5)[1] / 2


@pytest.mark.parametrize("seed", [0, 5, 10, 15])
def test_auc_rises_and_then_levels_off_as_the_question_says(seed):
    lab = visit(f"lesson=settings&ask=1&seed={seed}")
    seen = lab.lesson.curve("all")
    assert (list(seen), seen[10].mean > seen[1].mean + 0.03) == ([1, 2, 5, 10], True)
    lab.handle("predict", "c")
    curve = settle(lab).lesson.curve("all")
    few, usual, most = (curve[trees].mean for trees in Settings.ASKED_TREES)
    assert f"{few:.3f} with 10 trees, {usual:.3f} with 100 and {most:.3f} with 500" in html(lab)
    assert max(spread.mean for spread in curve.values()) - 0.01 < most < 0.9
    assert abs(most - usual) < 0.01


@pytest.mark.parametrize("train", ["all", "normal"])
@pytest.mark.parametrize("data", ["ionosphere", "breastw"])
def test_the_note_on_psi_counts_the_rows_that_a_tree_takes(data, train):
    X, is_anomaly = sets.load(data)
    rows = X[~is_anomaly] if train == "normal" else X
    stops = [*Settings.STOPS["psi"], len(rows), len(rows) + 1]
    for dial, psi in [*(("psi", psi) for psi in stops), ("trees", 256)]:
        lab = start({"lesson": "settings", "data": data, "train": train, "dial": dial})
        lab.handle("set", "psi", str(psi))
        while lab.lesson.value not in lab.lesson.curve(train):
            lab.handle("work")
        said = status(lab)
        taken = IsolationForest(1, psi, random_state=0).fit(rows).psi
        noted = re.findall(r"only (\d+) rows, so each tree takes them all", said)
        assert noted == ([str(taken)] if taken < psi else []), psi


def test_the_best_sample_size_and_training_rows_depend_on_the_data():
    assert mean_auc("breastw", psi=16)[0] > mean_auc("breastw", psi=1024)[0]
    assert mean_auc("ionosphere", psi=16)[0] < mean_auc("ionosphere")[0] - 0.03
    assert mean_auc("ionosphere", "normal")[0] > mean_auc("ionosphere")[0] + 0.03


@pytest.mark.parametrize("seed", SEEDS)
def test_a_low_limit_favours_the_cluster_and_a_high_one_the_scattered(seed):
    found = finish(settings.heights("all", seed))
    assert found.caught(1, "cluster") > found.caught(16, "cluster") + 15
    assert found.caught(1, "scattered") < found.caught(16, "scattered")


@pytest.mark.parametrize("height", [1, 11])
def test_the_height_limit_refits_nothing_and_its_map_is_the_score(height):
    lab = visit("lesson=settings&dial=height")
    forest = lab.lesson.at_each_height.result.forest
    lab.handle("set", "height", str(height))
    assert (lab.lesson.job, lab.lesson.at_each_height.result.forest) == (None, forest)
    pixels = np.dstack(np.meshgrid(*pixel_centres(settings.FRAME)))[::7, ::7].reshape(-1, 2)
    assert np.allclose(lab.lesson.map[::7, ::7].ravel(), forest.anomaly_score(pixels, height))

import numpy as np
import pytest

from iforest_lab.lessons.forest.state import Forest


def test_ten_times_the_trees_cut_the_error_to_about_a_third():
    depths = np.array([Forest(seed=s, trees=100).followed["odd"].depths for s in range(60)])
    assert depths[:, :10].mean(axis=1).std() / depths.mean(axis=1).std() == pytest.approx(
        3.2, abs=1
    )


def test_the_gap_stands_out_and_the_hole_less_than_a_corner():
    for seed in range(8):
        lesson = Forest(seed=seed)
        lesson.try_gap()
        assert lesson.followed["new"].score > lesson.followed["ordinary"].score + 0.1
        lesson.try_ring()
        assert lesson.followed["new"].score < lesson.map[0, 0] - 0.05


def test_a_mark_opens_its_own_tree_in_the_cuts_lesson():
    forest = Forest(seed=3, trees=250)
    cuts = forest.replay(2 * 231 + 1)
    assert cuts.depths[cuts.tree - 1] == forest.followed["ordinary"].depths[231]

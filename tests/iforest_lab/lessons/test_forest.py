import re

import numpy as np
import pytest

from iforest_lab.lessons.forest.state import Forest
from tests.iforest_lab.visits import html, start, status, visit, words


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
    cuts = forest.replay(3 * 231 + 1)
    assert cuts.depths[cuts.tree - 1] == forest.followed["ordinary"].depths[231]


def test_the_answer_comes_with_a_tree_that_gets_the_order_wrong():
    lab = start({"lesson": "forest"})
    lab.handle("predict", "a")
    lab.handle("try_wrong")
    lesson = lab.lesson
    assert lesson.followed["ordinary"].latest < lesson.followed["odd"].latest
    assert f"starting with tree {lesson.trees}." in words(html(lab))
    assert "One tree has the two in the wrong order." in status(lab)


@pytest.mark.parametrize("seed", range(6))
def test_each_count_in_the_table_is_what_its_replay_reaches(seed):
    lab = visit(f"lesson=forest&seed={seed}&trees=3&probe=3.1_67")
    forest, counts = lab.lesson, re.findall(r'<td><bdi dir="ltr">(\d+)', html(lab))
    assert len(counts) == 3
    for kind, (count, point) in enumerate(zip(counts, forest.followed.values(), strict=True)):
        cuts = forest.replay(3 * 2 + kind)
        assert (len(cuts.steps), cuts.x.tolist()) == (int(count), point.place.tolist())
    lower = (forest.forest.anomaly_score(forest.points.X) < point.score).sum()
    assert f"higher than {lower} of the 272 points" in status(lab)


def test_a_new_point_is_replayed_until_another_is_picked():
    lab = visit("lesson=forest&probe=3.1_67")
    lab.handle("replay", 2)
    lab.handle("click_node", lab.lesson.path[-1])
    assert f"The new point reaches a leaf after {lab.lesson.cut} cuts" in status(lab)
    lab.handle("click_plane", lab.lesson.row, 0, 0)
    assert status(lab).startswith(f"Point {lab.lesson.point} shares")


def test_the_hole_in_the_ring_holds_one_point():
    for seed in range(20):
        lesson = Forest(seed=seed)
        lesson.try_ring()
        assert (np.hypot(*lesson.points.X.T) < 2).sum() == 1
        assert lesson.followed["new"].score < 0.6


def test_trusting_one_tree_changes_the_tree_and_not_the_points():
    lesson = Forest(data="blob")
    X, before = lesson.points.X, lesson.map
    lesson.try_luck()
    assert (lesson.points.X == X).all()
    assert (lesson.map != before).any()


def test_visitors_with_the_same_settings_share_one_forest_and_its_map():
    one, same, other = (visit(f"lesson=forest&trees=7&seed={seed}").lesson for seed in (4, 4, 5))
    assert one.map is same.map
    assert one.forest is same.forest is not other.forest

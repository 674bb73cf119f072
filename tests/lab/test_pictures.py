"""The geometry behind the plots."""

import numpy as np
import pytest

from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.maps import pixel_centres, score_map
from iforest_lab.plots.tree import MAX_TIPS, fold, layout


@pytest.mark.parametrize("data", ["ring", "faithful"])
@pytest.mark.parametrize("limit", [None, 0, 3, 99])
def test_the_map_is_the_score_at_each_pixel(data, limit):
    lesson = Cuts(data=data)
    xs, ys = pixel_centres(lesson.points.frame)
    scores = lesson.forest.anomaly_score(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2), limit)
    assert np.allclose(
        score_map(lesson.forest, lesson.points.frame, limit).ravel(), scores, atol=1e-9
    )


@pytest.mark.parametrize("data", ["blob", "faithful"])
def test_a_drawn_tree_keeps_its_path_open_and_accounts_for_every_point(data):
    for tree in range(1, 20):
        lesson = Cuts(data=data, tree=tree)
        lesson.pick_middle()
        drawn, tips = fold(lesson.shown, lesson.path)
        assert drawn[lesson.path].all()
        assert lesson.shown.size[tips].sum() == len(lesson.points)
        x, _ = layout(lesson.shown, tips)
        assert sorted(x[tips]) == list(range(min(MAX_TIPS, len(lesson.points))))

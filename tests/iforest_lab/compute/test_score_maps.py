import numpy as np
import pytest

from iforest_lab.compute.score_maps import pixel_centres, score_map
from iforest_lab.lessons.cuts.state import Cuts


@pytest.mark.parametrize("data", ["ring", "faithful"])
@pytest.mark.parametrize("limit", [None, 0, 3, 99])
def test_the_map_is_the_score_at_each_pixel(data, limit):
    lesson = Cuts(data=data)
    xs, ys = pixel_centres(lesson.points.frame)
    scores = lesson.forest.anomaly_score(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2), limit)
    assert np.allclose(
        score_map(lesson.forest, lesson.points.frame, limit).ravel(), scores, atol=1e-9
    )

"""The score at every pixel of the plane."""

from collections.abc import Callable

import numpy as np

from iforest import IsolationForest, score_from_path_length
from iforest.utils.arrays import Floats
from iforest.utils.progress import Steps
from iforest_lab.compute.points import Frame

PIXELS = 420, 300  # across, up
_COARSE, _LINES_A_STEP = (113, 85), 8


def pixel_centres(frame: Frame) -> list[Floats]:
    """The x of each column of pixels, and the y of each row."""
    return [
        low + (high - low) * (np.arange(count) + 0.5) / count
        for low, high, count in zip(frame.low, frame.high, PIXELS, strict=True)
    ]


def score_map(forest: IsolationForest, frame: Frame, height_limit: int | None = None) -> Floats:
    """What `anomaly_score` gives at the pixel centres, bottom row first.

    Every leaf is a rectangle of equal h. Noting h at its corners and summing across and up
    paints them all at a cost that hardly depends on the number of pixels.
    """
    nodes, (xs, ys) = forest.nodes, pixel_centres(frame)
    limit = nodes.levels(height_limit)
    leaves = np.flatnonzero(np.where(nodes.is_cut, nodes.depth == limit, nodes.depth <= limit))
    corners = [corner.take(leaves, axis=0) for corner in nodes.cells(frame.low, frame.high)]
    left, right = (xs.searchsorted(corner[:, 0]) for corner in corners)
    bottom, top = (ys.searchsorted(corner[:, 1]) * (len(xs) + 1) for corner in corners)

    h = nodes.h[leaves]
    changes = np.bincount(
        np.concatenate([bottom + left, top + right, bottom + right, top + left]),
        weights=np.concatenate([h, h, -h, -h]),
        minlength=(len(ys) + 1) * (len(xs) + 1),
    )
    total = changes.reshape(len(ys) + 1, -1).cumsum(axis=0).cumsum(axis=1)[:-1, :-1]
    return score_from_path_length(total / forest.n_estimators, forest.psi)


def sampled_map(score: Callable[[Floats], Floats], frame: Frame) -> Steps[Floats]:
    """The same for any model: scored on a coarser grid, and interpolated between."""
    xs, ys = map(np.linspace, frame.low, frame.high, _COARSE, strict=True)
    grid, lines = np.dstack(np.meshgrid(xs, ys)), list[Floats]()
    for first in range(0, len(ys), _LINES_A_STEP):
        yield first / len(ys)
        lines.extend(score(grid[first : first + _LINES_A_STEP].reshape(-1, 2)).reshape(-1, len(xs)))
    fine_xs, fine_ys = pixel_centres(frame)
    across = np.array([np.interp(fine_xs, xs, line) for line in lines])
    return np.column_stack([np.interp(fine_ys, ys, column) for column in across.T])

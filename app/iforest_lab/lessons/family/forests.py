"""The four forests, at equal settings: their maps, and their AUC on real data."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from iforest import ExtendedIsolationForest, IsolationForest, RandomCutForest, SCiForest, auc
from iforest.datasets import Labelled, sample
from iforest.utils.arrays import Floats, read_only
from iforest.utils.progress import Steps
from iforest_lab import sets
from iforest_lab.compute.score_maps import sampled_map, score_map
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.lessons.family.shapes import FRAME, PLACES, points
from iforest_lab.plots import theme

Forest = IsolationForest | RandomCutForest

METHODS: dict[str, type[Forest]] = {
    "standard": IsolationForest,
    "extended": ExtendedIsolationForest,
    "sciforest": SCiForest,
    "random_cut": RandomCutForest,
}
TREES, PSI = 100, 128
CODISP_SCALE = 2, PSI  # the ends of the colour scale
REAL_TREES, REAL_ROWS, _ROWS_A_STEP = 50, 1000, 100
_KEPT = 40  # forests as well as their maps, or a replay would have to grow its forest again


class Picture(NamedTuple):
    """What one forest makes of the plane."""

    map: Floats  # on the scale of the paper's s
    at_places: Floats  # the scores of A and B, in the forest's own unit


@lru_cache(maxsize=_KEPT)
def forest(method: str, shape: str, seed: int) -> Forest:
    """Visitors share it, and only read."""
    return METHODS[method](TREES, PSI, random_state=seed).fit(points(shape, seed))


def first_to_cut_the_long_side(shape: str, seed: int) -> int:
    """The number of the first random cut tree that begins as most of them do."""
    X, trees = points(shape, seed), forest("random_cut", shape, seed).trees
    return next(
        number
        for number, tree in enumerate(trees, 1)
        if tree.column[0] == np.ptp(X[tree.sample], axis=0).argmax()
    )


def shade(method: str, scores: Floats) -> Floats:
    """The s that has the colour of each score. CoDisp takes the palette on a logarithmic scale."""
    if METHODS[method] is not RandomCutForest:
        return scores
    return np.interp(np.log(scores), np.log(CODISP_SCALE), [theme.SCORE_LOW, theme.SCORE_HIGH])


def _coarse(shades: Floats) -> Floats:
    """In the same bands of colour, but so few values that the static site can store the map."""
    step = theme.SCORE_BAND / 16
    return theme.SCORE_LOW + step * (np.floor((shades - theme.SCORE_LOW) / step) + 0.5)


@cached_steps(_KEPT)
def picture(method: str, shape: str, seed: int) -> Steps[Picture]:
    """One forest's map."""
    yield 0
    model = forest(method, shape, seed)
    if type(model) is IsolationForest:
        scores = score_map(model, FRAME)
    else:
        scores = yield from sampled_map(model.anomaly_score, FRAME)
    return Picture(read_only(_coarse(shade(method, scores))), model.anomaly_score(PLACES[shape]))


def real_rows(name: str, seed: int) -> Labelled:
    """A bundled set, or a sample of it."""
    return sample(sets.load(name), REAL_ROWS, seed)


@cached_steps(256)
def real_auc(method: str, name: str, seed: int) -> Steps[float]:
    """How well one forest ranks a real set's anomalies."""
    yield 0
    X, is_anomaly = real_rows(name, seed)
    model, scores = METHODS[method](REAL_TREES, PSI, random_state=seed).fit(X), []
    for first in range(0, len(X), _ROWS_A_STEP):
        yield first / len(X)
        scores.append(model.anomaly_score(X[first : first + _ROWS_A_STEP]))
    return auc(is_anomaly, np.concatenate(scores))

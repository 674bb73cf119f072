"""The beliefs, with the knob and the right answer of each."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from iforest.utils.arrays import read_only
from iforest.utils.progress import Steps, part
from iforest_lab.compute.score_maps import score_map
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.lessons.pitfalls import experiments as run


class Belief(NamedTuple):
    """The question is what happens as the knob goes from stop `start` to stop `asked`."""

    experiment: Callable[[int, Any], Steps[run.Scene]]
    stops: tuple[float | str, ...]
    start: int
    asked: int
    right: str
    charted: tuple[str, ...] = ("score",)


BELIEFS = {
    "probability": Belief(run.probability, (16, 64, 256, run.N), 0, 3, "c"),
    "threshold": Belief(run.threshold, (0.5, 0.55, 0.6, 0.7), 3, 0, "c", ("gaussian", "uniform")),
    "contamination": Belief(run.contamination, (1, 5, 10, 20), 0, 3, "b", ("score", "line")),
    "libraries": Belief(run.libraries, (0, 1, 2, 4), 3, 3, "c", ("score", "pyod_line")),
    "scaling": Belief(run.scaling, ("plain", "times", "shift", "exp"), 0, 1, "a", ("kept",)),
    "far": Belief(run.far, (1, 2, 3, 6, 100, 10**6), 3, 5, "a"),
    "seeds": Belief(run.seeds, (10, 30, 100, 300, 1000), 0, 4, "b", ("highest", "lowest")),
    "ghosts": Belief(run.ghosts, (45, 90, 135, 180), 0, 3, "a"),
    "correlation": Belief(run.correlation, (0, 3, 6, 12, 24), 0, 2, "b", ("rank",)),
    "copies": Belief(run.copies, (1, 3, 10, 30, 100), 0, 4, "a"),
    "time": Belief(run.time, ("surge", "flat", "windows", "spread"), 0, 1, "c", ("auc",)),
}
# Figures that are not given to two decimals.
DECIMALS = dict.fromkeys(["rank", "flagged", "kept", "caught"], 0)
DECIMALS |= {"gaussian": 1, "uniform": 1, "sd": 3, "change": 3}


@cached_steps(64)
def scene(belief: str, stop: int, seed: int) -> Steps[run.Scene]:
    """The experiment at one stop. The forest is dropped once its map has been painted."""
    found = yield from part(BELIEFS[belief].experiment(seed, BELIEFS[belief].stops[stop]), 0, 0.9)
    if found.forest is None:
        return found
    yield 0.9
    painted = score_map(found.forest, found.frame).astype(np.float32)
    return replace(found, X=read_only(found.X), forest=None, map=read_only(painted))


def conventions(pyod_line: float) -> dict[str, tuple[int, float]]:
    """Each library's number, as the sign and the offset in: sign × s + offset."""
    return {
        "paper": (1, 0),
        "score_samples": (-1, 0),
        "decision_function": (-1, 0.5),  # with scikit-learn's default, contamination="auto"
        "pyod": (1, -pyod_line),
    }

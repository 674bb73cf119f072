"""The beliefs, with the knob and the right answer of each."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from iforest.utils.arrays import read_only
from iforest.utils.progress import Steps, part
from iforest_lab.compute.score_maps import score_map
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.lessons.pitfalls import experiments as run

# Figures that are not given to two decimals.
_DECIMALS = dict.fromkeys(["rank", "flagged", "kept", "caught"], 0)
_DECIMALS |= {"gaussian": 1, "uniform": 1, "sd": 3, "change": 3}


class Belief(NamedTuple):
    """The question is what happens as the knob goes from stop `start` to stop `asked`."""

    experiment: Callable[[int, Any], Steps[run.Scene]]
    # The right answer holds at one stop, so each has a verdict of its own: a message's key, or "".
    verdicts: Mapping[float | str, str]
    start: int
    asked: int
    right: str
    charted: tuple[str, ...] = ("score",)
    score_decimals: int = 2

    @property
    def stops(self) -> tuple[float | str, ...]:
        return tuple(self.verdicts)

    def decimals(self, figure: str) -> int:
        return _DECIMALS.get(figure, self.score_decimals)


BELIEFS = {
    "probability": Belief(
        run.probability, {16: "", 64: "higher", 256: "higher", run.N: "higher"}, 0, 3, "c"
    ),
    "threshold": Belief(
        run.threshold,
        {0.5: "alarms", 0.55: "alarms", 0.6: "alarms", 0.7: "quiet"},
        3,
        0,
        "c",
        ("gaussian", "uniform"),
    ),
    "contamination": Belief(
        run.contamination, {1: "", 5: "same", 10: "same", 20: "same"}, 0, 3, "b", ("score", "line")
    ),
    "libraries": Belief(
        run.libraries,
        {0: "positive", 1: "positive", 2: "negative", 4: "negative"},
        3,
        3,
        "c",
        ("score", "pyod_line"),
        score_decimals=3,
    ),
    "scaling": Belief(
        run.scaling,
        {"plain": "", "times": "same", "shift": "same", "exp": "bent"},
        0,
        1,
        "a",
        ("kept",),
    ),
    "far": Belief(
        run.far,
        {1: "inside", 2: "inside", 3: "edge", 6: "beyond", 100: "beyond", 10**6: "beyond"},
        3,
        5,
        "a",
    ),
    "seeds": Belief(
        run.seeds,
        {10: "", 30: "slight", 100: "closer", 300: "closer", 1000: "closer"},
        0,
        4,
        "b",
        ("highest", "lowest"),
        score_decimals=3,
    ),
    "ghosts": Belief(
        run.ghosts, {45: "corner", 90: "in_line", 135: "corner", 180: "in_line"}, 0, 3, "a"
    ),
    "correlation": Belief(
        run.correlation,
        {0: "", 3: "behind", 6: "behind", 12: "behind", 24: "near_top"},
        0,
        2,
        "b",
        ("rank",),
    ),
    "copies": Belief(run.copies, {1: "", 3: "few", 10: "few", 30: "many", 100: "many"}, 0, 4, "a"),
    "time": Belief(
        run.time,
        {"surge": "found", "flat": "missed", "windows": "missed", "spread": "found"},
        0,
        1,
        "c",
        ("auc",),
    ),
}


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

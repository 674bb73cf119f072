"""Twenty questions: a game is a tree of a forest, and a question is one of its cuts."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from iforest import IsolationForest, Step, Tree
from iforest.utils.arrays import Floats, read_only
from iforest_lab.lessons.start.payments import EXTENT, ODD, ORDINARY, PAYMENTS

GAMES = 100


class Games(NamedTuple):
    shown: Tree  # the game that is played a question at a time
    questions: Floats  # payments x games, starting with the game shown


@lru_cache(maxsize=8)
def play(seed: int) -> Games:
    """The game to show is as near as any to the average for both payments, and easy to draw."""
    forest = IsolationForest(GAMES, None, max_depth=None, random_state=seed).fit(PAYMENTS)
    questions = forest.path_length_by_tree(PAYMENTS)
    both = questions[[ODD, ORDINARY]]
    misses = np.abs(both - both.mean(axis=1, keepdims=True).round()).sum(axis=0)
    nearest = np.flatnonzero(misses == misses.min()).tolist()
    first = max(nearest, key=lambda game: _clearance(forest.trees[game]))
    return Games(forest.trees[first], read_only(np.roll(questions, -first, axis=1)))


def _clearance(tree: Tree) -> float:
    """How near any of the cuts on show comes to a dot, as a share of the plane."""
    gaps = []
    for step in tree.trace(PAYMENTS[ODD]) + tree.trace(PAYMENTS[ORDINARY]):
        values = PAYMENTS[tree.leaves(PAYMENTS, step.depth) == step.node, step.column]
        gaps.append(np.abs(values - step.threshold).min() / EXTENT[step.column])
    return float(min(gaps))


def bound(step: Step) -> int:
    """The values are whole, so "more than this" parts them just as the threshold does."""
    return int(np.ceil(step.threshold)) - 1

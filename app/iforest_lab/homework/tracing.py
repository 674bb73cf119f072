"""Exercise 1: a tree to trace by hand."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from iforest import IsolationForest, Tree, c
from iforest.utils.arrays import Floats
from iforest_lab.compute.points import encode
from iforest_lab.homework.fairness import Link, lesson_seed
from iforest_lab.messages import number, trimmed

POINTS = 8
_GRID = np.array([(x, y) for x in range(-6, 7) for y in range(-4, 5)], dtype=float)
_LEAST_CUTS = 4


class Walk(NamedTuple):
    """One point's way down the tree."""

    point: int  # counted from 1, as in the lessons
    comparisons: list[str]
    leaf_size: int
    h: float

    @property
    def cuts(self) -> int:
        return len(self.comparisons)

    @property
    def adjustment(self) -> float:
        return c(self.leaf_size)


@dataclass(frozen=True, eq=False)
class Tracing:
    """The tree is the one that the lesson `algorithm` grows from the same points and seed."""

    X: Floats
    seed: int
    tree: Tree
    rows: list[int]  # those whose path length is asked for

    @classmethod
    def draw(cls, random: RandomState) -> Tracing:
        """One point ends alone above the height limit, and the other shares its leaf."""
        while True:
            X, seed = _GRID[random.choice(len(_GRID), POINTS, replace=False)], lesson_seed(random)
            tree = IsolationForest(1, POINTS, random_state=seed).fit(X).trees[0]
            leaves, thresholds = tree.leaves(X), tree.threshold[tree.is_cut]
            early = np.flatnonzero(tree.depth[leaves] < tree.height)
            crowded = np.flatnonzero(tree.size[leaves] > 1)
            # A threshold that is printed as a whole number could send a point either way.
            is_clear = np.all(np.abs(thresholds - thresholds.round()) > 0.06)
            if is_clear and len(thresholds) >= _LEAST_CUTS and len(early) and len(crowded):
                rows = sorted(int(random.choice(kind)) for kind in (early, crowded))
                return cls(X, seed, tree, rows)

    @property
    def adjustments(self) -> dict[int, float]:
        """c(size) for every size that a leaf could have, so that the list gives none away."""
        return {size: c(size) for size in range(1, POINTS - 2)}

    def question_at(self, node: int) -> str:
        return f"{'xy'[self.tree.column[node]]} < {number(self.tree.threshold[node], 1)}"

    def points_in(self, leaf: int) -> list[int]:
        return [int(row) + 1 for row in np.flatnonzero(self.tree.leaves(self.X) == leaf)]

    @property
    def walks(self) -> list[Walk]:
        return [self._walk(row) for row in self.rows]

    def _walk(self, row: int) -> Walk:
        steps = self.tree.trace(self.X[row])
        comparisons = [
            f"{'xy'[step.column]} = {trimmed(step.value)} "
            f"{'<' if step.side == 'left' else '>'} {number(step.threshold, 1)}"
            for step in steps
        ]
        h = self.tree.h[self.tree.leaves(self.X[row])[0]]
        return Walk(row + 1, comparisons, steps[-1].rows_left, float(h))

    @property
    def link(self) -> Link:
        """It opens on the first line of the algorithm, before any cut."""
        fields = {"seed": self.seed, "edited": encode(self.X), "point": self.rows[0] + 1}
        return {"lesson": "algorithm", **fields, "psi": POINTS, "trees": 1}

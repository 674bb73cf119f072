"""One tree of a forest, to replay and to draw."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iforest.engine.record import Nodes
from iforest.engine.routing import tested, walk
from iforest.utils.arrays import Floats, Ints
from iforest.utils.validation import Columns


class Step(NamedTuple):
    """One cut on a row's path."""

    node: int
    depth: int
    column: int
    name: Hashable  # of the column; its number if it has none
    low: float
    high: float
    threshold: float
    value: float  # the row's own, in that column
    side: Literal["left", "right"]
    rows_before: int
    rows_left: int  # sampled rows still with this row after the cut
    weights: dict[Hashable, float] | None = None  # of an oblique cut, whose `value` is the sum


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Nodes):
    """The nodes of one tree, with the root at 0."""

    sample: Ints  # the numbers of the training rows that it grew on
    columns: Columns

    def __repr__(self) -> str:
        return f"<Tree of {len(self.sample)} rows: {self.is_cut.sum()} cuts, height {self.height}>"

    def leaves(self, X: ArrayLike, height_limit: int | None = None) -> Ints:
        """The leaf that each row reaches, or the node where the height limit stops it."""
        table = np.ascontiguousarray(self.columns.match(X), dtype=float)
        return walk(self, table, np.zeros(len(table), dtype=np.intp), self.levels(height_limit))

    def trace(self, x: ArrayLike) -> list[Step]:
        """The cuts that one row meets, from the root to its leaf."""
        table = self.columns.match(x)
        if len(table) != 1:
            raise ValueError(f"trace follows one row, not {len(table)}")
        path = self.path(self.leaves(table)[0])
        return [self._step(table[0], self.parent[child], child) for child in path[1:]]

    def _step(self, x: Floats, node: int, child: int) -> Step:
        column, weights = int(self.column[node]), None
        if self.tilt:
            terms = zip(*(array[node].tolist() for array in self.tilt), strict=True)
            weights = {self.columns.name(j): weight for j, weight in terms if weight}
        return Step(
            node=int(node),
            depth=int(self.depth[node]),
            column=column,
            name=self.columns.name(column),
            low=float(self.low[node]),
            high=float(self.high[node]),
            threshold=float(self.threshold[node]),
            value=float(tested(self, x[None], np.array([node]))[0]),
            side="left" if child == self.left[node] else "right",
            rows_before=int(self.size[node]),
            rows_left=int(self.size[child]),
            weights=weights,
        )

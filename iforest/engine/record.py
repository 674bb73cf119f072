"""The record of a forest: every cut of every tree, in read-only arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from iforest import scoring
from iforest.utils.arrays import Bools, Floats, Ints, read_only
from iforest.utils.validation import whole_number


class Tilt(NamedTuple):
    """An oblique cut tests a weighted sum of columns in place of one column: nodes x terms."""

    columns: Ints
    weights: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Nodes:
    """One entry a node: tree after tree, and within a tree level after level, left to right.

    That order alone fixes who is whose child. A leaf has column -1 and NaN for the rest of its cut.
    With a `tilt`, threshold, low and high are values of the sum, and `column` weighs most in it.
    """

    depth: Ints  # edges from the root
    size: Ints  # sampled rows that reached the node
    column: Ints  # the paper's attribute q
    threshold: Floats  # the paper's split point p: rows below it go left
    low: Floats  # the threshold was drawn between the node's least value in that column ...
    high: Floats  # ... and its greatest
    c: Callable[[Ints], Floats] = field(default=scoring.c, kw_only=True)  # an import keeps its own
    tilt: Tilt | None = field(default=None, kw_only=True)
    # Only an import from scikit-learn takes NaN: each of its cuts sends that to a side of its own.
    missing_goes_right: Bools | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        for array in (*self.arrays().values(), *(self.tilt or ())):
            read_only(array)

    def __len__(self) -> int:
        return len(self.depth)

    @staticmethod
    def joined(parts: Sequence[Nodes]) -> Nodes:
        """The trees of several records, in one."""
        if len(parts) == 1:
            return parts[0]
        arrays = zip(*(part.arrays().values() for part in parts), strict=True)
        tilts = list(zip(*(part.tilt or () for part in parts), strict=True))
        tilt = Tilt(*map(np.concatenate, tilts)) if tilts else None
        return Nodes(*map(np.concatenate, arrays), tilt=tilt)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The recorded arrays, by name."""
        return {f.name: getattr(self, f.name) for f in fields(Nodes) if not f.kw_only}

    def of_trees(self, start: int, stop: int) -> dict[str, Any]:
        """The fields of a record that holds only these trees, as views of this one."""
        span = slice(self.roots[start], self.roots[stop] if stop < len(self.roots) else None)
        arrays = {name: array[span] for name, array in self.arrays().items()}
        tilt = self.tilt and Tilt(self.tilt.columns[span], self.tilt.weights[span])
        missing = None if self.missing_goes_right is None else self.missing_goes_right[span]
        return arrays | {"c": self.c, "tilt": tilt, "missing_goes_right": missing}

    def levels(self, height_limit: int | None) -> int:
        """How many cuts a walk can meet under this height limit."""
        if height_limit is None:
            return self.height
        return min(whole_number("height_limit", height_limit, 0), self.height)

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [int(node)]
        while self.depth[path[-1]]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def cells(self, low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
        """Each node's part of the box from `low` to `high`, as its two corners: nodes x columns."""
        if self.tilt:
            raise ValueError("oblique cuts make cells that are not boxes")
        lows, highs = np.empty((2, len(self), np.size(low)))
        lows[self.roots], highs[self.roots] = low, high
        cuts = np.flatnonzero(self.is_cut)
        cut_depth = self.depth[cuts]
        for depth in range(self.height):
            node = cuts[cut_depth == depth]
            left, column = self.left[node], self.column[node]
            lows[left] = lows[left + 1] = lows.take(node, axis=0)
            highs[left] = highs[left + 1] = highs.take(node, axis=0)
            edge = self.threshold[node].clip(lows[node, column], highs[node, column])
            highs[left, column] = lows[left + 1, column] = edge
        return lows, highs

    @cached_property
    def is_cut(self) -> Bools:
        """False for a leaf."""
        return read_only(self.column >= 0)

    @cached_property
    def roots(self) -> Ints:
        """The first node of each tree."""
        return read_only(np.flatnonzero(self.depth == 0))

    @cached_property
    def tree(self) -> Ints:
        """The tree that each node belongs to."""
        return read_only(np.arange(len(self.roots)).repeat(np.diff(self.roots, append=len(self))))

    @cached_property
    def height(self) -> int:
        """The depth of the deepest leaf."""
        return int(self.depth.max())

    @cached_property
    def left(self) -> Ints:
        """The left child; the right child is the next node. A leaf points to itself."""
        left = np.arange(len(self))
        left[np.flatnonzero(self.is_cut)] = np.flatnonzero(self.depth > 0)[::2]
        return read_only(left)

    @cached_property
    def parent(self) -> Ints:
        """The node above. A root points to itself."""
        parent = np.arange(len(self))
        parent[self.depth > 0] = np.flatnonzero(self.is_cut).repeat(2)
        return read_only(parent)

    @cached_property
    def h(self) -> Floats:
        """The path length of a row that stops here: edges walked, plus c(size)."""
        return read_only(self.depth + self.c(np.arange(self.size.max() + 1))[self.size])

    @cached_property
    def entry(self) -> tuple[Ints, Floats]:
        """The column of the cut that leads into each node, and how much shorter it makes h."""
        return read_only(self.column[self.parent].clip(0)), read_only(self.h[self.parent] - self.h)

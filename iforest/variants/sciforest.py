"""SCiForest (Liu, Ting and Zhou, ECML PKDD 2010): the best of several oblique cuts."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from iforest.engine import random_keys
from iforest.engine.oblique import (
    ObliqueCuts,
    bounded,
    choose_columns,
    heaviest_column,
    weighted_sums,
)
from iforest.engine.routing import Reader, at_roots, tested
from iforest.engine.rules import Rule, between, ranges, share_of
from iforest.estimator import Contamination
from iforest.forest import IsolationForest
from iforest.utils.arrays import Bools, Floats, Ints, Keys, gather
from iforest.utils.validation import whole_number

# Splits are compared on a grid of whole numbers, whose sums are exact. So a node's choice does not
# depend on which other nodes are being cut beside it.
_GRID_BITS = 18


class SCiForest(IsolationForest):
    """Each node tries several planes, and keeps the cut that leaves the tightest two groups.

    n_planes: the planes tried at each node, the paper's tau.
    n_terms: the columns that a plane mixes, the paper's q. A narrower table gives all that it has.

    A cut adds nothing to the path length of a row that lies further from it than the node is wide.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        max_samples: int | None = 256,
        *,
        n_planes: int = 10,
        n_terms: int = 2,
        max_depth: int | Literal["auto"] | None = "auto",
        contamination: Contamination = "auto",
        random_state: int | None = None,
    ) -> None:
        super().__init__(
            n_estimators,
            max_samples,
            max_depth=max_depth,
            contamination=contamination,
            random_state=random_state,
        )
        self.n_planes = whole_number("n_planes", n_planes, 1)
        self.n_terms = whole_number("n_terms", n_terms, 1)

    def _rule(self, n_columns: int) -> Rule:
        terms = min(self.n_terms, n_columns)
        return Rule(partial(best_planes, tries=self.n_planes, terms=terms), terms, leaf_size=2)

    def _reader(self, h: Floats, table: Floats, height_limit: int | None) -> Reader[np.float64]:
        """The leaf alone does not tell h here, so each row is walked down."""
        nodes, levels = self.nodes, self.nodes.levels(height_limit)
        with np.errstate(over="ignore"):
            width = nodes.high - nodes.low

        def read(rows: Floats) -> Iterator[Floats]:
            rows = np.ascontiguousarray(rows, dtype=float)
            for start in at_roots(nodes, len(rows)):
                node, uncounted = start, np.zeros(start.shape, dtype=np.intp)
                with np.errstate(over="ignore"):
                    for _ in range(levels):
                        offset = tested(nodes, rows, node) - gather(nodes.threshold, node)
                        uncounted += np.abs(offset) > gather(width, node)
                        node = gather(nodes.left, node) + (offset >= 0)
                yield gather(h, node) - uncounted

        return read


def best_planes(
    X: Floats, rows: Ints, size: Ints, keys: Keys, tries: int, terms: int
) -> tuple[ObliqueCuts, Bools]:
    """For each node, the plane and split with the greatest gain in standard deviation."""
    values = X.take(rows, axis=0)
    low, high = ranges(values, size)
    # Within the node's box, squares cannot overflow and a far origin costs no digits.
    unit = share_of(values, low.repeat(size, axis=0), high.repeat(size, axis=0))
    mean, mean_square = (
        np.add.reduceat(v, size.cumsum() - size) / size[:, None] for v in (unit, unit**2)
    )
    sd = np.sqrt(mean_square - mean**2)

    node, plane_keys = np.arange(len(size)), random_keys.derive(keys, random_keys.WEIGHT)
    plane_keys = random_keys.derive(plane_keys, np.arange(tries)[:, None])
    columns = choose_columns(sd > 0, plane_keys, terms)  # tries x nodes x terms
    slopes = 2 * random_keys.uniforms(plane_keys, random_keys.WEIGHT, terms) - 1
    slopes /= np.where(sd > 0, sd, np.inf)[node[:, None], columns]

    gain, share = np.empty((2, tries, len(size)))
    splitter, row_start = _Splitter(size), np.arange(0, unit.size, unit.shape[1])[:, None]
    for i in range(tries):
        used = unit if terms == X.shape[1] else unit.take(row_start + columns[i].repeat(size, 0))
        gain[i], share[i] = splitter.best(weighted_sums(used, slopes[i].repeat(size, axis=0)))
    best = gain.argmax(axis=0), node
    columns, slopes, share = columns[best], slopes[best], share[best]

    # Back to the table's own units. Only the ratios of the spans matter.
    span = np.where(slopes != 0, np.take_along_axis(high / 2 - low / 2, columns, axis=1), np.inf)
    weights = bounded(
        slopes * (span.min(axis=1, keepdims=True, initial=np.finfo(float).max) / span)
    )
    share = np.where((weights * slopes).sum(axis=1) < 0, 1 - share, share)  # if it was turned round
    used = values.take(row_start + columns.repeat(size, axis=0))
    sums = weighted_sums(used, weights.repeat(size, axis=0))
    least, most = ranges(sums, size)
    threshold = between(least, most, share)
    cuts = ObliqueCuts(heaviest_column(columns, weights), threshold, least, most, columns, weights)
    return cuts, sums >= threshold.repeat(size)


class _Splitter:
    """Tries every split of every node at once, from running sums over its sorted values."""

    def __init__(self, size: Ints) -> None:
        self._size, self._starts, self._ends = size, size.cumsum() - size, size.cumsum() - 1
        self._node = np.arange(len(size), dtype=np.int64).repeat(size) << _GRID_BITS
        self._n_left = np.arange(1.0, size.sum() + 1) - self._starts.repeat(size)
        self._n_right = np.maximum(size.repeat(size) - self._n_left, 1)

    def best(self, values: Floats) -> tuple[Floats, Floats]:
        """Each node's greatest 1 - (sd left + sd right) / (2 sd), and how far up its range."""
        size, starts, ends, top = self._size, self._starts, self._ends, (1 << _GRID_BITS) - 1
        low, high = ranges(values, size)
        scale = top / np.where(high > low, high - low, np.inf)
        grid = ((values - low.repeat(size)) * scale.repeat(size) + 0.5).astype(np.int64)
        grid += self._node
        grid.sort()
        grid &= top

        left, right = [], []
        for power in grid, grid * grid:
            running = power.cumsum()
            left.append(running - (running[starts] - power[starts]).repeat(size))
            right.append(running[ends].repeat(size) - running)
        sd_left = _sd(left[0], left[1], self._n_left)
        spread = sd_left + _sd(right[0], right[1], self._n_right)
        spread[:-1][grid[1:] <= grid[:-1]] = spread[-1] = np.inf  # no split within a tie

        least = np.minimum.reduceat(spread, starts)
        found = np.flatnonzero(spread == least.repeat(size))
        last_left = found[found.searchsorted(starts)]
        halfway = (grid[last_left] + grid.take(last_left + 1, mode="clip")) / (2 * top)
        return 1 - least / (2 * np.maximum(sd_left[ends], 1)), halfway


def _sd(total: NDArray[np.int64], squares: NDArray[np.int64], n: Floats) -> Floats:
    mean = total / n
    sd: Floats = np.sqrt(np.abs(squares / n - mean * mean))
    return sd

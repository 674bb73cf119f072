"""Random cut trees that take rows in and let them go. Each step is taken in all trees at once."""

import numpy as np

from iforest.engine import random_keys
from iforest.engine.record import Nodes
from iforest.engine.rules import Cuts, between, ranges
from iforest.utils.arrays import Bools, Floats, Ints, Keys


def distances(a: Floats, b: Floats) -> Floats:
    """|a - b| in each column, capped so that a sum over two such rows cannot overflow."""
    with np.errstate(over="ignore"):
        apart: Floats = np.minimum(np.abs(a - b), np.finfo(float).max / (4 * a.shape[-1]))
    return apart


def _pick(lengths: Floats, u: Floats) -> Ints:
    """A column for each row of lengths, in proportion to them."""
    ends = lengths.cumsum(axis=1)
    column: Ints = (ends >= between(np.zeros(len(u)), ends[:, -1], u)[:, None]).argmax(axis=1)
    return column


def draw_by_range(X: Floats, rows: Ints, size: Ints, keys: Keys) -> tuple[Cuts, Bools]:
    """The standard cut, except that a column is drawn in proportion to its range."""
    lows, highs = ranges(X.take(rows, axis=0), size)
    column = _pick(distances(highs, lows), random_keys.uniform(keys, random_keys.COLUMN))
    low, high = (corner[np.arange(len(size)), column] for corner in (lows, highs))
    threshold = between(low, high, random_keys.uniform(keys, random_keys.THRESHOLD))
    goes_right = X[rows, column.repeat(size)] >= threshold.repeat(size)
    return Cuts(column, threshold, low, high), goes_right


class CutTrees:
    """Each tree has a fixed pool of nodes, so memory never grows.

    A tree's first node is its head: it stands above the root, which is its first child. A leaf
    is its own child and holds any number of identical rows. An empty tree is a leaf of size 0.
    """

    def __init__(self, n_trees: int, most_rows: int, n_columns: int) -> None:
        pool = 2 * most_rows
        node = np.arange(n_trees * pool)
        self.heads = node[::pool]
        self.children = node[:, None].repeat(2, axis=1)
        self.children[self.heads, 0] = self.heads + 1
        self.parent = self.heads.repeat(pool)
        self.size, self.column = np.zeros((2, len(node)), dtype=np.intp)
        self.threshold = np.zeros(len(node))
        self.low, self.high = np.zeros((2, len(node), n_columns))  # the box around a node's rows
        self._free = node.reshape(n_trees, pool)[:, ::-1].copy()  # a stack for each tree
        self._n_free = np.full(n_trees, pool - 2)

    @property
    def roots(self) -> Ints:
        """The top node of each tree."""
        return self.children.take(2 * self.heads)

    def adopt(self, nodes: Nodes, rows: Floats, leaves: Ints) -> Ints:
        """Fill empty trees from a record whose `leaves` hold these rows. Gives the new leaves."""
        here = self.heads[nodes.tree] + 1 + np.arange(len(nodes)) - nodes.roots[nodes.tree]
        self.children[here] = here[np.c_[nodes.left, nodes.left + nodes.is_cut]]
        self.parent[here] = np.where(nodes.depth, here[nodes.parent], here - 1)
        self.size[here], self.column[here] = nodes.size, nodes.column.clip(0)
        self.threshold[here] = nodes.threshold
        self._n_free -= np.bincount(nodes.tree) - 1
        self.low[here[leaves]] = self.high[here[leaves]] = rows
        cuts = np.flatnonzero(nodes.is_cut)
        for depth in reversed(range(nodes.height)):
            node = here[cuts[nodes.depth[cuts] == depth]]
            left, right = self.children[node].T
            self.low[node] = np.minimum(self.low[left], self.low[right])
            self.high[node] = np.maximum(self.high[left], self.high[right])
        return here[leaves]

    def record(self) -> Nodes:
        """The trees as they stand, to trace and to draw."""
        levels = [self.roots]
        while len(cuts := levels[-1][self.children[levels[-1], 0] != levels[-1]]):
            levels.append(self.children[cuts].ravel())
        node = np.concatenate(levels)
        order = self.heads.searchsorted(node).argsort(kind="stable")
        node, depth = node[order], np.arange(len(levels)).repeat(list(map(len, levels)))[order]
        is_cut, column = self.children[node, 0] != node, self.column[node]
        cut = self.threshold[node], self.low[node, column], self.high[node, column]
        return Nodes(
            depth, self.size[node], np.where(is_cut, column, -1), *np.where(is_cut, cut, np.nan)
        )

    def insert(self, x: Floats, u: Floats) -> Ints:
        """Put x into every tree, given three uniform numbers for each. Gives its leaves.

        The paper draws a cut in each node's box, enlarged by x, until one falls in the new part.
        We draw the node at which that happens, and then the cut within the new part.
        """
        roots, tree = self.roots, np.arange(len(self.heads))
        empty = roots[self.size[roots] == 0]
        self.low[empty] = self.high[empty] = x
        path, entered = self._down(x)
        low, high = self.low.take(path, axis=0), self.high.take(path, axis=0)
        nearest = np.minimum(np.maximum(x, low), high)
        gaps = distances(nearest, x)
        gap = gaps.sum(axis=2)
        separates = gap / np.where(gap > 0, gap + distances(high, low).sum(axis=2), 1)
        passed = (1 - separates).cumprod(axis=0) > u[:, 0]

        grown = path[passed & entered]
        self.size[grown] += 1
        self.low[grown] = np.minimum(self.low.take(grown, axis=0), x)
        self.high[grown] = np.maximum(self.high.take(grown, axis=0), x)

        tree = tree[~passed[-1]]  # In the others, x has joined a leaf of identical rows.
        at = passed.sum(axis=0)[tree], tree
        old, column = path[at], _pick(gaps[at], u[tree, 1])
        value, edge = x[column], nearest[(*at, column)]
        self._n_free[tree] -= 2
        fork, leaf = (self._free[tree, self._n_free[tree] + i] for i in (0, 1))
        self._replace(old, fork)
        side = (value > edge).astype(np.intp)
        self.children[fork, side], self.children[fork, 1 - side] = leaf, old
        self.children[leaf] = leaf[:, None]
        self.parent[old] = self.parent[leaf] = fork
        self.column[fork] = column
        self.threshold[fork] = between(np.minimum(value, edge), np.maximum(value, edge), u[tree, 2])
        self.size[fork], self.size[leaf] = self.size[old] + 1, 1
        self.low[fork], self.high[fork] = np.minimum(low[at], x), np.maximum(high[at], x)
        self.low[leaf] = self.high[leaf] = x
        leaves: Ints = path[-1]
        leaves[tree] = leaf
        return leaves

    def delete(self, tree: Ints, leaves: Ints) -> None:
        """Take one row from a leaf in each of these trees. An emptied leaf's sibling moves up."""
        path, heads = self._up(leaves), self.heads[tree]
        self.size[path] -= path != heads
        gone = (self.size[leaves] == 0) & (path[1] != heads)
        tree, path = tree[gone], path[:, gone]
        siblings = self._siblings(path)
        # Each box above is now the box around the siblings below it.
        self.low[path[1:]] = np.minimum.accumulate(self.low.take(siblings, axis=0))
        self.high[path[1:]] = np.maximum.accumulate(self.high.take(siblings, axis=0))
        self._replace(path[1], siblings[0])
        for freed in path[:2]:
            self._free[tree, self._n_free[tree]] = freed
            self._n_free[tree] += 1

    def codisp(self, leaves: Ints) -> Floats:
        """For each leaf, the greatest sibling size / own size on the way up."""
        path = self._up(leaves)
        size = self.size.take(path)  # 0 at the head, which makes the root's ratio negative
        ratio: Floats = ((size[1:] - size[:-1]) / np.maximum(size[:-1], 1)).max(axis=0, initial=0)
        return ratio

    def _down(self, x: Floats) -> tuple[Ints, Bools]:
        """Depths x trees: the nodes that x passes, and False where a leaf is only repeated."""
        path = [self.heads, node := self.roots]
        while node.tobytes() != path[-2].tobytes():
            right = x.take(self.column.take(node)) >= self.threshold.take(node)
            path.append(node := self.children.take(node + node + right))
        nodes = np.array(path[:-1])
        return nodes[1:], nodes[1:] != nodes[:-1]

    def _up(self, leaves: Ints) -> Ints:
        """Steps x leaves: the nodes from each leaf to its head, which is then repeated."""
        path = [leaves, self.parent.take(leaves)]
        while (above := self.parent.take(path[-1])).tobytes() != path[-1].tobytes():
            path.append(above)
        return np.array(path)

    def _siblings(self, path: Ints) -> Ints:
        left = 2 * path[1:]
        siblings: Ints = self.children.take(left + (self.children.take(left) == path[:-1]))
        return siblings

    def _replace(self, old: Ints, new: Ints) -> None:
        above = self.parent[new] = self.parent[old]
        self.children[above, (self.children[above, 1] == old).astype(np.intp)] = new

"""Half-Space Trees (Tan, Ting and Liu, IJCAI 2011): how crowded was this place a window ago?"""

import numpy as np

from iforest.engine import random_keys
from iforest.engine.rules import share_of
from iforest.streaming.stream import BlockModel
from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.validation import fraction, whole_number


class HalfSpaceTrees(BlockModel):
    """Trees that halve a random work space, whatever the data, and count the rows in each half.

    A row goes down until it meets a node whose mass r, its count in the last full window, is at
    most `size_limit` of that window. The paper sums r 2^depth over the trees, and low is odd. The
    score here counts the halvings from the greatest possible sum down to that one: high is odd,
    and one more means half as crowded.

    A row has no mass if it leaves a value that a column had held for a window's length. The work
    space may have no width in such a column, or may end short of both values.
    """

    def __init__(
        self,
        n_estimators: int = 25,
        window_size: int = 250,
        *,
        max_depth: int = 15,
        size_limit: float = 0.1,
        random_state: int | None = None,
    ) -> None:
        super().__init__(n_estimators, window_size, random_state)
        self.max_depth = whole_number("max_depth", max_depth, 1, 20)
        self.size_limit = fraction("size_limit", size_limit)
        self._used: Ints = np.empty(0, dtype=np.intp)  # the columns that have varied

    def _score(self, rows: Floats, jumped: Bools) -> Floats:
        greatest = self.n_estimators * self.window_size * 2.0**self.max_depth
        total = self._total_mass(rows) if len(self._used) else np.full(len(rows), greatest)
        total[jumped] = 0
        scores: Floats = np.log2((greatest + 1) / (total + 1))
        return scores

    def _total_mass(self, rows: Floats) -> Floats:
        mass = self._mass.take(self._paths(rows))
        stops = mass <= self.size_limit * self.window_size
        stops[-1] = True
        depth = stops.argmax(axis=0)
        weighted = np.take_along_axis(mass, depth[None], axis=0)[0] * np.exp2(depth)
        return np.asarray(weighted.sum(axis=0))

    def _learn(self, window: Floats, jumped: Bools) -> None:
        # The paper assumes known ranges. We take each from the first window in which it varies.
        if self.rows_seen == self.window_size:
            self._low, self._high = np.array([window[0], window[0]])
        flat = self._high / 2 == self._low / 2
        self._low[flat] = np.minimum(self._low, window.min(axis=0))[flat]
        self._high[flat] = np.maximum(self._high, window.max(axis=0))[flat]
        used = np.flatnonzero(self._high / 2 > self._low / 2)
        if len(used) > len(self._used):
            self._build(used)
        if len(used):
            # Counting a full window at once gives what the paper's running count would.
            self._mass.fill(0)
            np.add.at(self._mass, self._paths(window).ravel(), self._mass.dtype.type(1))

    def _build(self, used: Ints) -> None:
        """In each tree, node 1 is the root and node i has the children 2i and 2i + 1."""
        keys, cuts = random_keys.tree_keys(self.seed, self.n_estimators), 1 << self.max_depth
        self._used = used
        self._column = np.zeros((len(keys), 2 * cuts), dtype=np.min_scalar_type(len(used)))
        for tree, key in enumerate(random_keys.derive(keys, random_keys.COLUMN)[:, None]):
            self._column[tree, :cuts] = random_keys.below(key, np.arange(cuts), len(used))
        self._mass = np.zeros(self._column.size, dtype=np.min_scalar_type(self.window_size))
        # With the range as 0 to 1, the work space is s plus or minus 2 max(s, 1 - s).
        self._centre = random_keys.uniforms(keys, random_keys.THRESHOLD, len(used))[:, None]
        self._width = 4 * np.maximum(self._centre, 1 - self._centre)

    def _paths(self, rows: Floats) -> Ints:
        """The node that each row is in: depths x trees x rows."""
        unit = share_of(rows, self._low, self._high)[:, self._used]
        place = ((unit - self._centre) / self._width + 0.5).clip(0, 1)  # within its current cell
        shape, flat = place.shape[:2], place.ravel()
        row_start = np.arange(0, place.size, place.shape[2]).reshape(shape)
        tree_start = np.arange(0, self._column.size, self._column.shape[1])[:, None]
        paths = np.empty((self.max_depth + 1, *shape), dtype=np.intp)
        paths[0] = tree_start + 1
        for depth in range(self.max_depth):
            halved = row_start + self._column.take(paths[depth])
            doubled = 2 * flat.take(halved)
            right = doubled >= 1
            flat[halved] = doubled - right
            paths[depth + 1] = 2 * paths[depth] - tree_start + right
        return paths

"""Why a row scored as it did: the cuts that it saved, column by column.

Among n rows, isolation is expected to take c(n) more cuts. A cut spends one and leaves m rows, so
it saves c(n) - 1 - c(m), and its column is credited with that. Along a path the terms cancel in
pairs, which leaves c(psi) - h.
"""

from itertools import batched, chain

import numpy as np

from iforest.engine.blocks import in_blocks
from iforest.engine.record import Nodes
from iforest.engine.routing import leaf_reader
from iforest.utils.arrays import Floats

_WALKS_AT_ONCE = 1 << 15


def cuts_saved_by_column(nodes: Nodes, X: Floats, typical: float) -> Floats:
    """Rows x columns, as a mean over the trees. `typical` is c(psi)."""
    column, saved = nodes.entry
    attribution = np.zeros(X.shape)
    for rows, leaves in in_blocks(leaf_reader(nodes, np.arange(len(nodes)), X), X):
        block = attribution[rows].reshape(-1)
        row_start = np.arange(0, block.size, X.shape[1])
        at_once = _WALKS_AT_ONCE // len(row_start)
        for some in batched(chain.from_iterable(leaves), at_once, strict=False):
            node = np.array(some)
            for _ in range(nodes.height):  # A walk that is back at the root adds nothing.
                np.add.at(block, (row_start + column.take(node)).ravel(), saved.take(node).ravel())
                node = nodes.parent.take(node)
    attribution /= len(nodes.roots)
    # A bootstrapped root holds fewer than psi distinct rows. No column is to blame: all share it.
    attribution += (typical - nodes.h[nodes.roots]).mean() / X.shape[1]
    return attribution

"""Why a row scored as it did: the cuts that it saved, column by column.

Among n rows, isolation is expected to take c(n) more cuts. A cut spends one and leaves m rows, so
it saves c(n) - 1 - c(m), and its column is credited with that. Along a path the terms cancel in
pairs, which leaves c(psi) - h.
"""

from itertools import islice

import numpy as np

from iforest.engine.record import Nodes
from iforest.engine.routing import read_leaves
from iforest.utils.arrays import Floats

_WALKS_AT_ONCE = 1 << 15


def cuts_saved_by_column(nodes: Nodes, X: Floats, typical: float) -> Floats:
    """Rows x columns, as a mean over the trees. `typical` is c(psi)."""
    column, saved = nodes.entry
    attribution = np.zeros(X.shape)
    for rows, by_tree in read_leaves(nodes, X, np.arange(len(nodes))):
        block, leaves = attribution[rows].reshape(-1), iter(by_tree)
        row_start = np.arange(0, block.size, X.shape[1])
        while some := list(islice(leaves, _WALKS_AT_ONCE // max(len(row_start), 1))):
            node = np.array(some)
            for _ in range(nodes.height):  # A walk that is back at the root adds nothing.
                np.add.at(block, (row_start + column.take(node)).ravel(), saved.take(node).ravel())
                node = nodes.parent.take(node)
    attribution /= len(nodes.roots)
    # A bootstrapped root holds fewer than psi distinct rows. No column is to blame: all share it.
    attribution += (typical - nodes.h[nodes.roots]).mean() / X.shape[1]
    return attribution

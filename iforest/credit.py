"""Why a row scored as it did: the cuts that it saved, column by column.

Among n rows, isolation is expected to take c(n) more cuts. A cut spends one and leaves m rows, so
it saves c(n) - 1 - c(m), and its column is credited with that. Along a path the terms cancel in
pairs, which leaves c(psi) - h.
"""

from itertools import islice

import numpy as np

from iforest.arrays import Floats
from iforest.record import Nodes
from iforest.routing import read_leaves

_WALKS_AT_ONCE = 1 << 15


def credit_by_column(nodes: Nodes, X: Floats, typical: float) -> Floats:
    """Rows x columns, as a mean over the trees. `typical` is c(psi)."""
    column, saved = nodes.entry
    credit = np.zeros(X.shape)
    for rows, by_tree in read_leaves(nodes, X, np.arange(len(nodes))):
        block, leaves = credit[rows].reshape(-1), iter(by_tree)
        row_start = np.arange(0, block.size, X.shape[1])
        while some := list(islice(leaves, _WALKS_AT_ONCE // max(len(row_start), 1))):
            node = np.array(some)
            for _ in range(nodes.height):  # A walk that is back at the root adds nothing.
                np.add.at(block, (row_start + column.take(node)).ravel(), saved.take(node).ravel())
                node = nodes.parent.take(node)
    credit /= len(nodes.roots)
    # A bootstrapped root holds fewer than psi distinct rows. No column is to blame: all share it.
    credit += (typical - nodes.h[nodes.roots]).mean() / X.shape[1]
    return credit

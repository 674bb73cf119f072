"""What a forest's record tells of the rows that it was trained on, when those rows are gone."""

import numpy as np

from iforest.engine.record import Nodes
from iforest.forest import IsolationForest
from iforest.utils.arrays import Bools, Floats, Ints

_LEAST_CUTS = 10  # on one column, to tell anything of it
_ROUNDS = 100


def mean_attribution(forest: IsolationForest) -> Floats:
    """The mean of `forest.explain` over the sampled rows: each cut counts as often as it is met."""
    nodes, n_columns = forest.nodes, forest.columns.count
    column, saved = nodes.entry
    share = nodes.size / nodes.size[nodes.roots][nodes.tree]
    by_column: Floats = np.bincount(column, saved * share, n_columns) / len(nodes.roots)
    return by_column + float(np.mean(forest.typical_path_length - nodes.h[nodes.roots])) / n_columns


def quantiles(forest: IsolationForest, column: int, count: int = 1001) -> Floats | None:
    """Estimates of a column's values, evenly spread from the least to the greatest.

    None if the trees seldom cut it. Each leaf tells how many rows lay between two thresholds, and
    Turnbull's method (1976) finds the distribution that agrees best with all those counts.
    """
    nodes = forest.nodes
    cuts = (nodes.column == column) & np.isfinite(nodes.threshold)
    edges = np.unique(nodes.threshold[cuts])
    if len(edges) < _LEAST_CUTS:  # Cuts that only part NaN from a constant share one threshold.
        return None
    n_bins = len(edges) + 1
    start, stop = _bins_of_nodes(nodes, cuts, edges.searchsorted(nodes.threshold) + 1, n_bins)
    telling = ~nodes.is_cut & (start < stop) & (stop - start < n_bins)
    start, stop, size = start[telling], stop[telling], nodes.size[telling]

    mass = np.full(n_bins, 1 / n_bins)
    for _ in range(_ROUNDS):  # Share out each leaf's rows among its bins, as the mass lies now.
        below = np.r_[0, mass.cumsum()]
        weight = size / np.maximum(below[stop] - below[start], 1e-12) / size.sum()
        change = np.bincount(start, weight, n_bins + 1) - np.bincount(stop, weight, n_bins + 1)
        mass *= change.cumsum()[:-1].clip(0)

    values: Floats = np.interp(np.linspace(0, 1, count), mass.cumsum()[:-1], edges)
    # The trees record the true ends, unless they are scikit-learn's.
    values[0] = np.nanmin(nodes.low[cuts], initial=edges[0])
    values[-1] = np.nanmax(nodes.high[cuts], initial=edges[-1])
    return values


def _bins_of_nodes(nodes: Nodes, cuts: Bools, bin_above: Ints, n_bins: int) -> tuple[Ints, Ints]:
    """For each node, the bins of one column that its rows can lie in, as a start and a stop."""
    start, stop = np.zeros(len(nodes), dtype=np.intp), np.full(len(nodes), n_bins)
    stop[nodes.left[cuts]] = start[nodes.left[cuts] + 1] = bin_above[cuts]
    for _ in range(nodes.height):
        start, stop = np.maximum(start, start[nodes.parent]), np.minimum(stop, stop[nodes.parent])
    return start, stop


def is_training_table(forest: IsolationForest, X: Floats) -> bool:
    """Whether the forest was fitted on exactly these rows, in this order."""
    known = forest.samples[forest.samples >= 0]
    # The last rows of a large table may happen to be in no sample.
    if not known.size or not 0 <= len(X) - 1 - known.max() <= 10 * len(X) // known.size:
        return False
    last_tree = forest.trees[-1]
    reached = np.bincount(last_tree.leaves(X[np.unique(last_tree.sample)]), None, len(last_tree))
    return bool((reached == last_tree.size)[~last_tree.is_cut].all())

"""Isolation Forest as the paper writes it (Liu, Ting and Zhou, 2008). Start reading here.

It is slow, and gives the same scores as `IsolationForest`. For that, each random draw comes from a
key that the node inherits from its parent, where the paper would simply draw the next number.
"""

from math import ceil, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iforest.engine.node_keys import NodeKey, draw_samples
from iforest.scoring import c
from iforest.utils.arrays import Floats
from iforest.utils.validation import training_table


class Leaf(NamedTuple):
    size: int  # the sampled rows that were left together


class Cut(NamedTuple):
    column: int
    threshold: float
    left: Cut | Leaf  # for the rows below the threshold
    right: Cut | Leaf


def grow_forest(X: Floats, n_trees: int, psi: int, seed: int) -> list[Cut | Leaf]:
    """Algorithm 1, iForest: each tree grows on its own sample of psi rows."""
    samples = draw_samples(len(X), psi, n_trees, seed)
    return [grow_tree(X[rows], 0, ceil(log2(psi)), key) for rows, key in samples]


def grow_tree(X: Floats, depth: int, limit: int, key: NodeKey) -> Cut | Leaf:
    """Algorithm 2, iTree: cut at random, and do the same on both sides."""
    varies = np.not_equal(X, X[:1]).any(axis=0)  # for each column, whether its values differ
    if depth == limit or not varies.any():  # One row, or identical rows, cannot be cut.
        return Leaf(len(X))
    column = key.choose_column(varies)
    threshold = key.draw_between(X[:, column].min(), X[:, column].max())
    below = X[:, column] < threshold
    left = grow_tree(X[below], depth + 1, limit, key.left)
    right = grow_tree(X[~below], depth + 1, limit, key.right)
    return Cut(column, threshold, left, right)


def path_length(x: Floats, node: Cut | Leaf) -> float:
    """Algorithm 3, PathLength: the cuts that x meets, plus c(size) for those that were not made."""
    if isinstance(node, Leaf):
        return c(node.size)
    return 1 + path_length(x, node.left if x[node.column] < node.threshold else node.right)


def anomaly_scores(
    X: ArrayLike, n_estimators: int = 100, max_samples: int = 256, random_state: int = 0
) -> Floats:
    """Each row's score, from its mean path length in a forest that is grown on X."""
    table = training_table(X)[0].astype(float)
    psi = min(max_samples, len(table))
    trees = grow_forest(table, n_estimators, psi, random_state)
    h: Floats = np.array([np.mean([path_length(x, tree) for tree in trees]) for x in table])
    return np.exp2(-h / c(psi))

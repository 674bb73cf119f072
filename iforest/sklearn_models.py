"""A fitted scikit-learn forest as one of ours, keeping its conventions so that scores agree."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iforest.engine.record import Nodes
from iforest.forest import IsolationForest
from iforest.scoring import c
from iforest.utils.arrays import Floats, Ints, read_only
from iforest.utils.validation import Columns


def from_sklearn(model: Any) -> IsolationForest:
    """Its `anomaly_score` is `-model.score_samples`. PyOD's `IForest` is accepted too.

    scikit-learn does not keep the range that each cut was drawn from, so `low` and `high` are NaN.
    """
    kinds = [kind.__name__ for kind in type(model).__mro__]
    if "IForest" in kinds:
        return _from_pyod(model)
    if "IsolationForest" not in kinds:
        raise ValueError(f"expected scikit-learn's IsolationForest, not {type(model).__name__}")
    if not hasattr(model, "estimators_"):
        raise ValueError("expected a scikit-learn IsolationForest that has been fitted")
    count, names = model.n_features_in_, getattr(model, "feature_names_in_", None)
    trees = [
        # With every column in use, scikit-learn ignores its own list of them.
        _read_tree(estimator.tree_, columns if len(columns) < count else np.arange(count))
        for estimator, columns in zip(model.estimators_, model.estimators_features_, strict=True)
    ]
    depth, size, column, threshold, missing_goes_right = map(
        np.concatenate, zip(*trees, strict=True)
    )
    threshold = np.where(column < 0, np.nan, _least_going_right(threshold))
    unknown = np.full(len(depth), np.nan)

    forest = IsolationForest(len(trees), int(model.max_samples_), contamination=model.contamination)
    forest.offset_ = float(model.offset_)
    conventions: dict[str, Any] = {"c": sklearn_c, "missing_goes_right": missing_goes_right}
    forest.nodes = Nodes(depth, size, column, threshold, unknown, unknown, **conventions)
    # After `warm_start`, it remembers the samples of the last batch of trees alone.
    samples = np.sort(model.estimators_samples_, axis=1)
    forgotten = np.full((len(trees) - len(samples), samples.shape[1]), -1)
    forest.samples = read_only(np.vstack([forgotten, samples]))
    forest.seed = int(model.random_state) if isinstance(model.random_state, Integral) else None
    forest.columns = Columns(count, None if names is None else tuple(names), allow_nan=True)
    forest.psi, forest.height_limit = int(model.max_samples_), model.estimators_[0].max_depth
    return forest


def _from_pyod(model: Any) -> IsolationForest:
    """It wraps scikit-learn's forest, and draws a line of its own through `-decision_function`."""
    if not hasattr(model, "detector_"):
        raise ValueError("expected a PyOD IForest that has been fitted")
    forest = from_sklearn(model.detector_)
    forest.offset_ -= float(model.threshold_)
    return forest


def _read_tree(tree: Any, columns: Ints) -> tuple[NDArray[Any], ...]:
    """Its nodes are stored depth first, and ours level by level."""
    children = np.column_stack([tree.children_left, tree.children_right])
    levels = [np.array([0])]
    while len(below := children[levels[-1]].ravel()):
        levels.append(below[below >= 0])
    node = np.concatenate(levels)
    depth = np.arange(len(levels)).repeat(list(map(len, levels)))
    column = np.where(children[node, 0] < 0, -1, columns[tree.feature[node].clip(0)])
    missing_goes_right = (column >= 0) & (tree.missing_go_to_left[node] == 0)
    return depth, tree.n_node_samples[node], column, tree.threshold[node], missing_goes_right


def _least_going_right(threshold: Floats) -> Floats:
    """It rounds a value to float32 and goes right if that is above the threshold."""
    with np.errstate(over="ignore"):
        below = threshold.astype(np.float32)
        below = np.where(below > threshold, np.nextafter(below, np.float32(-np.inf)), below)
        halfway = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
        rounds_up = halfway.astype(np.float32) > threshold
    least: Floats = np.where(rounds_up, halfway, np.nextafter(halfway, np.inf))
    return least


def sklearn_c(n: Ints) -> Floats:
    """c(n) as scikit-learn has it: with the ln estimate."""
    return c(n, exact=False)

"""Judging scores against known labels."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from iforest.utils.arrays import Bools, Floats


def auc(is_anomaly: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve: the chance that an anomaly outscores a normal row.

    A tie counts as half.
    """
    normal, anomalous = _sorted_by_label(is_anomaly, scores)
    beaten = normal.searchsorted(anomalous, "left") + normal.searchsorted(anomalous, "right")
    return float(beaten.mean() / (2 * len(normal)))


def roc_curve(is_anomaly: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """The shares of normal rows and of anomalies flagged, as the line falls past each score."""
    groups = _sorted_by_label(is_anomaly, scores)
    lines = np.unique(np.concatenate(groups))[::-1]
    false_alarms, caught = (np.r_[0, 1 - g.searchsorted(lines) / len(g)] for g in groups)
    return false_alarms, caught


def _sorted_by_label(is_anomaly: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    labels, values = _truths(is_anomaly), np.asarray(scores, dtype=float)
    if labels.ndim != 1 or labels.shape != values.shape or np.isnan(values).any():
        raise ValueError("AUC needs one label and one score for each row")
    if labels.all() or not labels.any():
        raise ValueError("AUC needs both anomalies and normal rows")
    return np.sort(values[~labels]), np.sort(values[labels])


def _truths(is_anomaly: ArrayLike) -> Bools:
    """As truth values, NaN, the text "no" and both of scikit-learn's signs would all be true."""
    labels = np.asarray(is_anomaly)
    if labels.dtype != bool:
        for row, label in enumerate(labels.ravel().tolist()):
            if not isinstance(label, Real | np.bool_) or label not in (0, 1):
                raise ValueError(f"a label must be 0 or 1, but that of row {row} is {label!r}")
    return labels.astype(bool)

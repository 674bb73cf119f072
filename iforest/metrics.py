"""Judging scores against known labels."""

import numpy as np
from numpy.typing import ArrayLike


def auc(is_anomaly: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve: the chance that an anomaly outscores a normal row.

    A tie counts as half.
    """
    labels, values = np.asarray(is_anomaly, dtype=bool), np.asarray(scores, dtype=float)
    if labels.ndim != 1 or labels.shape != values.shape or np.isnan(values).any():
        raise ValueError("AUC needs one label and one score for each row")
    normal, anomalous = np.sort(values[~labels]), values[labels]
    if not len(normal) or not len(anomalous):
        raise ValueError("AUC needs both anomalies and normal rows")
    beaten = normal.searchsorted(anomalous, "left") + normal.searchsorted(anomalous, "right")
    return float(beaten.mean() / (2 * len(normal)))

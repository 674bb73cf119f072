"""scikit-learn's interface for an outlier detector, so that a forest works in its tools.

scikit-learn is never imported. Where it insists on a class of its own, it is the caller, and so
that class is already in `sys.modules`.
"""

import sys
from abc import ABC, abstractmethod
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from iforest.utils.arrays import Floats, Ints
from iforest.utils.validation import Columns, arguments_of, as_call

type Contamination = float | Literal["auto"]


class OutlierDetector(ABC):
    """The signs are scikit-learn's: lower is odder, and an outlier is -1."""

    contamination: Contamination
    columns: Columns  # set by fit
    offset_: float  # set by fit: the `score_samples` below which a row is an outlier

    @abstractmethod
    def fit(self, X: ArrayLike, y: object = None) -> Self: ...

    @abstractmethod
    def anomaly_score(self, X: ArrayLike) -> Floats: ...

    def score_samples(self, X: ArrayLike) -> Floats:
        """The negative of `anomaly_score`."""
        return -self.anomaly_score(X)

    def decision_function(self, X: ArrayLike) -> Floats:
        """`score_samples` less `offset_`: negative for an outlier."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> Ints:
        """-1 for each outlier, and 1 for each other row."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def fit_predict(self, X: ArrayLike, y: object = None) -> Ints:
        """Fit on X, and tell which of its rows are outliers."""
        return self.fit(X).predict(X)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return arguments_of(self)

    def set_params(self, **params: Any) -> Self:
        """Change some arguments for the next fit. If any is bad, none is changed."""
        known = self.get_params()
        if unknown := sorted(params.keys() - known.keys()):
            raise ValueError(f"there is no argument {unknown[0]!r}: choose from {', '.join(known)}")
        vars(self).update(type(self)(**known | params).get_params())
        return self

    @property
    def n_features_in_(self) -> int:
        """The number of columns that it was fitted on."""
        return self.columns.count

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """Their names, if it was fitted on a data frame."""
        if self.columns.names is None:
            raise AttributeError("the columns that it was fitted on had no names")
        return np.fromiter(self.columns.names, dtype=object)

    def __repr__(self) -> str:
        return as_call(self)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "columns")

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]
        return utils.Tags("outlier_detector", utils.TargetTags(required=False))

    def _offset(self, X: Floats) -> float:
        """The line that sets the share `contamination` of the training rows apart."""
        if self.contamination == "auto":
            return -0.5
        scores = self.score_samples(X)
        offset = np.quantile(scores, self.contamination)
        # scikit-learn flags none of the rows that tie at the line, even if they are the oddest.
        too_few = np.sum(scores < offset) < round(self.contamination * len(scores))
        return float(np.nextafter(offset, 0) if too_few and offset < scores.max() else offset)


def checked_contamination(value: object) -> Contamination:
    """The argument `contamination`, which is "auto" or a share of at most a half."""
    if isinstance(value, str) and value == "auto":
        return "auto"
    if isinstance(value, Real) and 0 < float(value) <= 0.5:
        return float(value)
    raise ValueError(f'contamination must be "auto", or above 0 and at most 0.5, not {value!r}')


def not_fitted(message: str) -> ValueError:
    """For those who use scikit-learn it is its NotFittedError, which is a ValueError too."""
    kind: type[ValueError] = getattr(
        sys.modules.get("sklearn.exceptions"), "NotFittedError", ValueError
    )
    return kind(message)

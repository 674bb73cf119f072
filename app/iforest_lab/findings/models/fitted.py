"""From a fitted forest or pipeline in Python to a `Model` of one table."""

from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from iforest import IsolationForest, from_sklearn, training_data
from iforest.utils.arrays import Floats
from iforest_lab.findings.models.given import Given
from iforest_lab.findings.models.model import Input, Model, plain_inputs
from iforest_lab.findings.models.probing import find_inputs
from iforest_lab.tables.frames import FrameColumns


@dataclass(frozen=True, eq=False)
class Fitted:
    """A forest that is ours, scikit-learn's or PyOD's, and any steps that come before it."""

    forest: IsolationForest
    steps: list[Any]
    line: float

    @classmethod
    def of(cls, model: Any) -> Fitted:
        *steps, last = _flattened(getattr(model, "best_estimator_", model))
        if isinstance(last, IsolationForest):
            if not hasattr(last, "columns"):
                raise ValueError("the model has not been fitted")
            if last.nodes.tilt:
                raise ValueError("an oblique cut mixes columns: explain an IsolationForest instead")
            return cls(last, steps, float(np.nextafter(-last.offset_, 1)))
        forest = from_sklearn(last)
        # A row on the line is no outlier, and our sums can differ from theirs in the last bit.
        return cls(forest, steps, 1e-12 - forest.offset_)

    @cached_property
    def names(self) -> tuple[Hashable, ...] | None:
        """Of the columns that it was fitted on, if they had any."""
        if not self.steps:
            return self.forest.columns.names
        names = getattr(self.steps[0], "feature_names_in_", None)
        return None if names is None else tuple(names)

    @property
    def width(self) -> int | None:
        """How many columns it takes, unless its first step does not say."""
        return getattr(self.steps[0] if self.steps else self.forest, "n_features_in_", None)

    def columns_in(self, table: FrameColumns, what: str = "table") -> tuple[int, ...]:
        """Where the columns that it takes are, in its own order."""
        if self.names is not None and table.named:
            if missing := [name for name in self.names if name not in table.names]:
                lacking = ", ".join(map(repr, missing))
                raise ValueError(f"the {what} lacks the model's columns {lacking}")
            return tuple(map(table.names.index, self.names))
        given = tuple(range(table.from_index, len(table.names)))
        count = self.width or len(given)
        if len(given) > count:  # It may have been fitted on the numbers alone, as an array.
            given = tuple(j for j in given if j in table.quantities) or given
        if len(given) != count:
            raise ValueError(
                f"the model was fitted on {count} columns with no names, but the {what} has "
                f"{len(table.names) - table.from_index}: pass those columns alone, in their order"
            )
        return given

    def model_of(self, table: FrameColumns, reference: FrameColumns | None) -> Model:
        columns = self.columns_in(table)
        if not self.steps:
            X = np.array([_floats(table.values[j]) for j in columns]).T
            return Model(self.forest, plain_inputs(columns), self.line, self._was_fitted_on(X))

        given, X = self._through_steps(table, columns)
        names = [
            str(table.names[j]) if self._takes_frame(table) else f"x{i}"
            for i, j in enumerate(columns)
        ]
        inputs = find_inputs(self._transform, given, X, names, self._place_names())
        inputs = [_in_table(one, columns) for one in inputs]
        known = None
        if reference:
            _, known = self._through_steps(reference, self.columns_in(reference, "reference"))
        return Model(self.forest, inputs, self.line, self._was_fitted_on(X), X, known)

    def _was_fitted_on(self, X: Floats) -> bool:
        usable = not np.isinf(X).any() and (self.forest.columns.allow_nan or not np.isnan(X).any())
        return usable and training_data.is_training_table(self.forest, X)

    def _takes_frame(self, table: FrameColumns) -> bool:
        """A step of the user's own may not say what it was fitted on, and gets what was passed."""
        return self.names is not None or (self.width is None and table.named)

    def _through_steps(self, table: FrameColumns, columns: tuple[int, ...]) -> tuple[Given, Floats]:
        names = [table.names[j] for j in columns] if self._takes_frame(table) else None
        given = Given(table, columns, names)
        try:
            X = self._transform(given.all_rows())
        except (TypeError, ValueError) as error:
            if table.native is not None:
                raise
            raise ValueError(
                f"the pipeline cannot take the table as it was read ({error}): "
                "pass a data frame whose columns have the types that it was fitted on"
            ) from error
        return given, np.asarray(self.forest.columns.match(X))

    def _transform(self, X: Any) -> Floats:
        for step in self.steps:
            X = step.transform(X)
        return np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float)

    def _place_names(self) -> list[str]:
        """What the steps call the forest's columns, unless one of them cannot say."""
        names = None if self.names is None else np.array(self.names, dtype=object)
        for step in self.steps:
            if not hasattr(step, "get_feature_names_out"):
                return []
            try:
                names = step.get_feature_names_out(names)
            except AttributeError:  # It holds another step, which cannot.
                return []
        return [] if names is None else list(map(str, names))


def _flattened(model: Any) -> list[Any]:
    if not hasattr(model, "steps"):
        return [] if model is None or isinstance(model, str) else [model]  # "passthrough"
    return [inner for _, step in model.steps for inner in _flattened(step)]


def _floats(values: list[Any]) -> list[float]:
    return [float(v) if isinstance(v, int | float | Decimal) else np.nan for v in values]


def _in_table(given: Input, columns: tuple[int, ...]) -> Input:
    column = None if given.column is None else columns[given.column]
    return given._replace(column=column, mixes=tuple(columns[j] for j in given.mixes))

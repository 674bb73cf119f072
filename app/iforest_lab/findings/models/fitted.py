"""From a fitted forest or pipeline in Python to a `Model` of one table."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np

from iforest import IsolationForest, from_sklearn, training_data
from iforest.utils.arrays import Floats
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

        def transform(values: list[list[Any]]) -> Floats:
            return self._transform(self._as_given(values, table.native))

        values = [table.values[j] for j in columns]
        X = self._seen(table, columns)
        names = [str(name) for name in self.names or (f"x{j}" for j in range(len(columns)))]
        inputs = find_inputs(transform, values, names, self._place_names())
        known = reference and self._seen(reference, self.columns_in(reference, "reference"))
        inputs = [_in_table(given, columns) for given in inputs]
        return Model(self.forest, inputs, self.line, self._was_fitted_on(X), X, known)

    def _was_fitted_on(self, X: Floats) -> bool:
        usable = not np.isinf(X).any() and (self.forest.columns.allow_nan or not np.isnan(X).any())
        return usable and training_data.is_training_table(self.forest, X)

    def _seen(self, table: FrameColumns, columns: tuple[int, ...]) -> Floats:
        """The user's own frame goes through the steps if it can, since its types may matter."""
        frame = nw.from_native(table.native, eager_only=True, pass_through=True)
        if isinstance(frame, nw.DataFrame) and not frame.implementation.is_pyarrow():
            taken = frame[:, [j - table.from_index for j in columns]]
            given = taken.to_native() if self.names else taken.to_numpy()
        elif isinstance(table.native, np.ndarray) and not self.names:
            given = table.native.reshape(len(table.native), -1)
        else:
            given = self._as_given([table.values[j] for j in columns], None)
        return np.asarray(self.forest.columns.match(self._transform(given)))

    def _as_given(self, values: list[list[Any]], like: Any) -> Any:
        """Columns as the first step expects them: a frame if it knows their names."""
        values = [[np.nan if v is None else v for v in column] for column in values]
        if self.names is None:
            is_numeric = all(isinstance(column[0], int | float) for column in values)
            return np.array(values, dtype=float if is_numeric else object).T
        is_polars = nw.dependencies.is_polars_dataframe(like)
        data = dict(zip(map(str, self.names), values, strict=True))
        return nw.from_dict(data, backend="polars" if is_polars else "pandas").to_native()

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
    return [float(v) if isinstance(v, int | float) else np.nan for v in values]


def _in_table(given: Input, columns: tuple[int, ...]) -> Input:
    column = None if given.column is None else columns[given.column]
    return given._replace(column=column, mixes=tuple(columns[j] for j in given.mixes))

"""Checking what callers pass in: arrays, nested lists and data frames."""

import inspect
import numbers
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from iforest.utils.arrays import Bools, Floats

MAX_SEED = 2**64 - 1


@dataclass(frozen=True)
class Columns:
    """The columns that a model was fitted on. They have names if it was fitted on a data frame."""

    count: int
    names: tuple[Hashable, ...] | None = None
    allow_nan: bool = False

    def name(self, column: int) -> Hashable:
        """The column's name, or else its number."""
        return column if self.names is None else self.names[column]

    def match(self, X: Any) -> Floats:
        """X as rows of these columns. Named columns are matched by name, in any order."""
        if self.names is not None and (isinstance(X, dict) or (self.count > 1 and _is_series(X))):
            self._require(list(X.keys()))
            X = [X[name] for name in self.names]
        elif self.names is not None and (names := _names(X)) is not None and names != self.names:
            self._require(list(names))
            X = X[list(self.names)]
        table = _array(X)
        if table.ndim < 2:
            table = table.reshape((-1, 1) if self.count == 1 else (1, -1))
        if table.shape[1] != self.count:
            raise ValueError(f"the forest was fitted on {self.count} columns, not {table.shape[1]}")
        return self._finite(table)

    def _require(self, names: list[Hashable]) -> None:
        if missing := [name for name in self.names or () if name not in names]:
            raise ValueError(f"missing columns: {', '.join(map(repr, missing))}")

    def _finite(self, table: Any) -> Floats:
        # float32 and integers stay as they are, to be widened a block at a time.
        numeric = table if np.can_cast(table.dtype, float) else _floats(table)
        with np.errstate(over="ignore", invalid="ignore"):
            suspect = numeric.dtype.kind == "f" and not np.isfinite(numeric.sum())  # one quick pass
        if suspect and (bad := self._unusable(table, numeric)).any():
            row, column = divmod(int(bad.argmax()), self.count)
            cause = "infinite" if np.isinf(numeric[row, column]) else "NaN or not a number"
            value = str(table[row, column])
            raise ValueError(f"row {row}, column {self.name(column)!r} is {cause}: {value!r}")
        return numeric

    def _unusable(self, table: Any, numeric: Floats) -> Bools:
        bad: Bools = ~np.isfinite(numeric)
        if self.allow_nan:  # but not text, which has only become NaN
            bad[bad] = [cell is not None and cell == cell for cell in table[bad].tolist()]
        return bad


def training_table(X: Any) -> tuple[Floats, Columns]:
    """X as a table to fit on, with its columns. A flat sequence is one column."""
    table, columns = first_rows(X)
    if len(table) < 2:
        raise ValueError(f"at least 2 rows are needed to isolate one, not {len(table)}")
    return table, columns


def first_rows(X: Any) -> tuple[Floats, Columns]:
    """The rows that tell a model its columns, however few they are."""
    table = _array(X)
    if table.ndim < 2:
        table = table.reshape(-1, 1)
    if table.shape[1] == 0:
        raise ValueError("the table has no column")
    columns = Columns(table.shape[1], _names(X))
    return columns.match(table), columns


def optional_number(name: str, value: object, least: int, most: int | None = None) -> int | None:
    """The same as `whole_number`, for an argument that may be None."""
    return None if value is None else whole_number(name, value, least, most)


def fraction(name: str, value: object) -> float:
    """The value of an argument that must lie from 0 to 1."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and 0 <= float(value) <= 1:
        return float(value)
    raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}")


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """The value of an argument that must be a whole number within bounds."""
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise ValueError(f"{name} must be a whole number {bounds}, not {value!r}")


def arguments_of(model: object) -> dict[str, Any]:
    """A model keeps each argument of its constructor under the same name."""
    return {name: getattr(model, name) for name in inspect.signature(type(model)).parameters}


def as_call(model: object) -> str:
    """A model as the call that makes it."""
    arguments = (f"{name}={value!r}" for name, value in arguments_of(model).items())
    return f"{type(model).__name__}({', '.join(arguments)})"


def _is_series(X: Any) -> bool:
    return hasattr(X, "keys") and getattr(X, "ndim", None) == 1


def _names(X: Any) -> tuple[Hashable, ...] | None:
    if not hasattr(X, "columns"):
        return None
    names = tuple(X.columns)
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"more than one column is named {repeated!r}")
    return names


def _array(X: Any) -> Any:
    if isinstance(X, np.ma.MaskedArray):  # np.asarray would score whatever lies under the mask
        X = np.where(np.ma.getmaskarray(X), np.nan, X.data)
    try:
        table = np.asarray(X)
    except ValueError as error:
        raise ValueError("the rows do not all have the same number of values") from error
    if table.ndim > 2:
        raise ValueError(f"expected rows and columns, not {table.ndim} dimensions")
    if table.ndim == 0 and not isinstance(table.item(), numbers.Number):
        hint = ": make sparse data dense with toarray()" * hasattr(X, "toarray")
        raise ValueError(f"expected a dense table of numbers, not {type(X).__name__}{hint}")
    return table


def _floats(table: Any) -> Floats:
    """Mixed cells as floats, with NaN for each that holds no real number."""

    def number(cell: Any) -> float:
        try:
            return float(cell)
        except TypeError, ValueError, OverflowError:
            return np.nan

    if table.dtype.kind in "cmM":  # these would convert, but lose a part or a unit in silence
        return np.full(table.shape, np.nan)
    return np.asarray(np.frompyfunc(number, 1, 1)(table), dtype=float)

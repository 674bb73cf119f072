"""A data frame or an array as a file, so that it is read, hashed and saved like any other."""

import csv
import io
from datetime import timedelta
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np

from iforest_lab.tables.limits import USUAL_LIMITS
from iforest_lab.tables.source import Source


class FrameColumns(NamedTuple):
    """A frame's values, column by column. None stands for a missing one."""

    names: list[Any]
    values: list[list[Any]]
    named: bool = True  # False for an array, whose names are made up
    from_index: int = 0  # how many of the first columns come from a pandas index
    categories: tuple[int, ...] = ()
    native: Any = None  # the frame or the array itself
    quantities: tuple[int, ...] = ()  # known once it has been read as a table


def columns_of(table: Any) -> FrameColumns:
    """Of any frame that Narwhals knows, such as pandas, Polars and Arrow, or of an array."""
    frame = nw.from_native(table, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        return _of_array(np.asarray(table.toarray() if hasattr(table, "toarray") else table))
    USUAL_LIMITS.check_shape(*frame.shape)
    names, values = frame.columns, list(map(_values, frame.iter_columns()))
    kinds = frame.schema.dtypes()
    categories = tuple(j for j, kind in enumerate(kinds) if kind in (nw.Categorical, nw.Enum))
    index = nw.maybe_get_index(frame)
    if index is None or (index.names == [None] and list(index) == list(range(len(frame)))):
        return FrameColumns(names, values, categories=categories, native=table)
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    names = [*(level.name or "index" for level in levels), *names]
    values = [*(list(map(str, level)) for level in levels), *values]
    categories = tuple(j + len(levels) for j in categories)
    return FrameColumns(names, values, from_index=len(levels), categories=categories, native=table)


def as_source(columns: FrameColumns) -> Source:
    """The columns as a CSV file that leaves nothing to guess."""
    USUAL_LIMITS.check_shape(max(map(len, columns.values), default=0), len(columns.values))
    return csv_source(as_csv(columns.values, columns.names), columns.categories)


def as_csv(values: list[list[Any]], names: list[Any] | None = None) -> bytes:
    """With `names`, it is the start of a file."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([] if names is None else [names])
    writer.writerows(zip(*map(_cells, values), strict=True))
    return text.getvalue().encode("utf-8" if names is None else "utf-8-sig")


def csv_source(data: bytes, categories: tuple[int, ...]) -> Source:
    how: dict[str, Any] = {"separator": "comma", "decimal": "point", "header": "yes"}
    return Source("table.csv", data, **how, verbatim=True, categories=categories)


def _cells(values: list[Any]) -> list[Any]:
    """A gap is spelled out, since an empty line would not count as a row."""
    if isinstance(next(filter(None, values), None), timedelta):
        values = [None if v is None else f"{v.total_seconds():.15g} s" for v in values]
    return ["NaN" if v is None or v == "" else v for v in values]


def _of_array(array: Any) -> FrameColumns:
    if array.ndim not in (1, 2) or not array.size:
        raise ValueError(f"expected a data frame or rows and columns, not shape {array.shape}")
    USUAL_LIMITS.check_shape(len(array), array.size // len(array))
    values = array.reshape(len(array), -1).T.tolist()
    names = [f"column {j + 1}" for j in range(len(values))]
    return FrameColumns(names, values, named=False, native=array)


def _values(column: nw.Series[Any]) -> list[Any]:
    """Python's own numbers print in full. True and False count as 1 and 0, as a model has them."""
    cells = zip(column.to_list(), column.is_null().to_list(), strict=True)
    return [None if null else int(v) if isinstance(v, bool) else v for v, null in cells]

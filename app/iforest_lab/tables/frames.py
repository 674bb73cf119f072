"""A data frame or an array as a file, so that it is read, hashed and saved like any other."""

import csv
import io
from typing import Any

import numpy as np

import iforest
from iforest_lab.tables.source import Source, within


def source_of(table: Any, model: Any = None) -> Source:
    """`model` is a fitted forest, ours or scikit-learn's, whose columns the table must have."""
    names, columns, n_index = _columns(table)
    within("columns", len(columns))
    within("lines", len(columns[0]) if columns else 0)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(names)
    # An empty line would not count as a row.
    cells = (["NaN" if v is None or v == "" else v for v in column] for column in columns)
    writer.writerows(zip(*cells, strict=True))

    forest = None
    used: tuple[int, ...] = ()
    if model is not None:
        forest = model if type(model) is iforest.IsolationForest else iforest.from_sklearn(model)
        used = _model_columns(forest, names, n_index, hasattr(table, "columns"))
    how: dict[str, Any] = {"separator": "comma", "decimal": "point", "header": "yes"}
    data = text.getvalue().encode("utf-8-sig")
    return Source("table.csv", data, **how, verbatim=True, model=forest, model_columns=used)


def _columns(table: Any) -> tuple[list[Any], list[list[Any]], int]:
    """The names, the columns, and how many of them come from the index."""
    if not hasattr(table, "columns"):
        array = np.asarray(table)
        if array.ndim not in (1, 2) or not array.size:
            raise ValueError(f"expected a data frame or rows and columns, not shape {array.shape}")
        columns = array.reshape(len(array), -1).T.tolist()
        return [f"column {j + 1}" for j in range(len(columns))], columns, 0
    names = list(table.columns)
    if len(set(names)) < len(names):
        raise ValueError("the table's columns must have different names")
    columns = [_values(table[name]) for name in names]
    index = getattr(table, "index", None)
    if index is None or list(index) == list(range(len(table))):
        return names, columns, 0
    return [index.name or "index", *names], [list(map(str, index)), *columns], 1


def _values(column: Any) -> list[Any]:
    """Python's own numbers print in full. True and False count as 1 and 0, as a model has them."""
    values = column.to_list()
    return [int(v) if isinstance(v, bool) else None if str(v) == "<NA>" else v for v in values]


def _model_columns(
    forest: iforest.IsolationForest, names: list[Any], n_index: int, named: bool
) -> tuple[int, ...]:
    if not hasattr(forest, "columns"):
        raise ValueError("the model has not been fitted")
    wanted, count = forest.columns.names, forest.columns.count
    if wanted is not None and named:
        if missing := [name for name in wanted if name not in names]:
            raise ValueError(f"the table lacks the model's columns {', '.join(map(repr, missing))}")
        return tuple(map(names.index, wanted))
    if len(names) - n_index != count:
        raise ValueError(f"the model was fitted on {count} columns, not {len(names) - n_index}")
    return tuple(range(n_index, len(names)))

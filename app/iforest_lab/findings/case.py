"""What the user has brought: a table, and perhaps a forest of their own."""

from dataclasses import dataclass
from typing import Any

from iforest import IsolationForest, from_sklearn
from iforest.utils.progress import finish
from iforest_lab.tables.frames import FrameColumns, as_source, columns_of
from iforest_lab.tables.table import Table, read_table


@dataclass(frozen=True, eq=False)
class Case:
    """With a model, the table's `source.chosen_columns` are those that the model takes."""

    table: Table
    model: IsolationForest | None = None  # in place of one fitted here


def case_of(table: Any, model: Any = None) -> Case:
    """From a data frame or an array, and a fitted forest that is ours or scikit-learn's."""
    columns, forest, chosen = columns_of(table), None, tuple[int, ...]()
    if model is not None:
        forest = model if type(model) is IsolationForest else from_sklearn(model)
        chosen = _columns_for(forest, columns)
    read = finish(read_table(as_source(columns, chosen)))
    read.require_scored()
    return Case(read, forest)


def _columns_for(forest: IsolationForest, table: FrameColumns) -> tuple[int, ...]:
    if not hasattr(forest, "columns"):
        raise ValueError("the model has not been fitted")
    wanted, count = forest.columns.names, forest.columns.count
    if wanted is not None and table.named:
        if missing := [name for name in wanted if name not in table.names]:
            raise ValueError(f"the table lacks the model's columns {', '.join(map(repr, missing))}")
        return tuple(map(table.names.index, wanted))
    given = range(table.from_index, len(table.names))
    if len(given) != count:
        raise ValueError(f"the model was fitted on {count} columns, not {len(given)}")
    return tuple(given)

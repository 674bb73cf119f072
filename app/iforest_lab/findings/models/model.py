"""A fitted forest, and how the table's columns reach it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from iforest import IsolationForest
from iforest.utils.arrays import Floats


class Input(NamedTuple):
    """One column of the table, or one mix of columns, and what it becomes for the forest."""

    column: int | None  # None for a mix
    places: tuple[int, ...]  # the forest's own columns; none if it only goes into mixes
    is_category: bool = False
    curve: Floats | None = None  # rows of a value, then what it becomes in each of the places
    name: str = ""  # of a mix
    mixes: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Model:
    forest: IsolationForest
    inputs: list[Input]
    line: float | None = None  # the least score that its own `predict` calls an outlier
    was_fitted_on_table: bool = False
    X: Floats | None = None  # the table after a pipeline's steps, if there are any
    reference_X: Floats | None = None

    @cached_property
    def categories(self) -> set[int | None]:
        return {given.column for given in self.inputs if given.is_category}

    @cached_property
    def mixed_columns(self) -> list[int]:
        return sorted({column for given in self.inputs for column in given.mixes})


def plain_inputs(columns: tuple[int, ...]) -> list[Input]:
    """For a forest that takes these columns as they are."""
    return [Input(column, (place,)) for place, column in enumerate(columns)]

"""A table as a pipeline's first step takes it, and small tables cut from it."""

from typing import Any

import narwhals as nw
import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.tables.frames import FrameColumns


class Given:
    """The user's own frame is used if it can be, since its types and its index may matter."""

    def __init__(
        self, table: FrameColumns, columns: tuple[int, ...], names: list[Any] | None
    ) -> None:
        """With no `names` for these columns, the step takes an array."""
        self.values = [table.values[j] for j in columns]
        self._rows: Any = _own_frame(table, columns)
        if names is None and isinstance(table.native, np.ndarray):
            self._rows = table.native.reshape(len(table.native), -1)[:, columns]
        elif self._rows is None:
            self._rows = _built(self.values, names)
        elif names is None:
            self._rows = self._rows.to_numpy()

    def all_rows(self) -> Any:
        """A copy, as a step may change what it is given."""
        return self.taken(list(range(len(self._rows))))

    def taken(self, rows: list[int]) -> Any:
        part = self._rows[rows]
        return part if isinstance(part, np.ndarray) else part.clone().to_native()

    def varied(self, row: int, j: int, others: list[int] | Floats) -> Any:
        """Copies of one row, in which column j has the values of other rows, or these numbers."""
        copies = self._rows[[row] * len(others)]
        if isinstance(copies, np.ndarray):
            copies = copies.astype(float) if copies.dtype.kind in "iub" else copies
            copies[:, j] = self._rows[others, j] if isinstance(others, list) else others
            return copies
        name = copies.columns[j]
        if isinstance(others, list):
            column = self._rows.get_column(name)[others]
        else:
            column = nw.new_series(name, others, backend=copies.implementation)
        return copies.with_columns(column).to_native()


def _own_frame(table: FrameColumns, columns: tuple[int, ...]) -> nw.DataFrame[Any] | None:
    frame = nw.from_native(table.native, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame) or frame.implementation.is_pyarrow():
        return None
    if min(columns) < table.from_index:
        return None
    return frame[:, [j - table.from_index for j in columns]]


def _built(values: list[list[Any]], names: list[Any] | None) -> Any:
    values = [[np.nan if value is None else value for value in column] for column in values]
    if names is not None:
        return nw.from_dict(dict(zip(names, values, strict=True)), backend="pandas")
    is_numeric = all(isinstance(value, int | float) for column in values for value in column[:100])
    return np.array(values, dtype=float if is_numeric else object).T

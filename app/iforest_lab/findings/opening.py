"""A case from what a Python caller has: frames, arrays or paths, and a fitted model."""

import warnings
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeIs

import narwhals as nw
import numpy as np

from iforest.utils.progress import finish
from iforest_lab.findings import lab_file
from iforest_lab.findings.case import Case
from iforest_lab.findings.choices import usable
from iforest_lab.findings.examples import Example
from iforest_lab.findings.models.fitted import Fitted
from iforest_lab.messages import plain, say
from iforest_lab.tables.column import Column
from iforest_lab.tables.frames import FrameColumns, as_source, columns_of
from iforest_lab.tables.reading import read_table
from iforest_lab.tables.source import Source
from iforest_lab.tables.table import Table


def case_of(table: Any, model: Any = None, reference: Any = None) -> tuple[Case, dict[str, str]]:
    """With any settings that were saved, if the table is a lab file."""
    if isinstance(table, Example):
        return table
    if isinstance(table, str | PathLike) and model is None:
        contents = lab_file.file_at(Path(table))
        if reference is not None:
            contents = contents.with_reference(_read(_given(reference), "reference", 2)[0].source)
        case, saved = finish(contents.read())
        saved, unusable = usable(case, saved)
        if unusable := [*contents.unusable, *unusable]:
            warnings.warn(plain(say("file.bad_settings", names=", ".join(unusable))), stacklevel=3)
        return case, saved
    if model is None and reference is None:
        return Case(_read(_given(table), "table", 2)[0]), {}

    fitted = None if model is None else Fitted.of(model)
    healthy = None if reference is None else _given(reference)
    # Beside a model or a reference of several columns, a flat sequence is one row.
    is_wide = fitted.width != 1 if fitted else not _is_one_column(healthy)
    rows = _given(_as_row(table) if is_wide else table)
    if fitted:
        rows, healthy = _as_a_program_reads(rows), healthy and _as_a_program_reads(healthy)
    # An array takes its names from whatever it is to be compared with.
    names = [fitted and fitted.names, *(g.names for g in (rows, healthy) if _is_named(g))]
    read, columns = _read(_named(rows, names), "table", 1)
    known, known_columns = (
        _read(_named(healthy, names), "reference", 2) if healthy else (None, None)
    )
    case = Case(read, fitted.model_of(columns, known_columns) if fitted else None, known)
    case.require_model_columns()
    return case, {}


def _given(data: Any) -> Source | FrameColumns:
    if isinstance(data, str | PathLike):
        return lab_file.file_at(Path(data)).source
    if isinstance(data, dict):  # columns by name, or the values of one row
        return FrameColumns(
            list(data), [np.atleast_1d(values).tolist() for values in data.values()]
        )
    return columns_of(data)


def _as_a_program_reads(given: Source | FrameColumns) -> Source | FrameColumns:
    """A model was fitted on the numbers as stored, with -999 as a number and 5% as 0.05."""
    if isinstance(given, FrameColumns):
        return given
    return replace(given, missing_codes="no", version=1 if given.is_workbook else given.version)


def _is_one_column(given: Source | FrameColumns | None) -> bool:
    return isinstance(given, FrameColumns) and len(given.names) - given.from_index == 1


def _as_row(table: Any) -> Any:
    if nw.dependencies.is_pandas_series(table):
        return table.to_dict()
    is_flat = isinstance(table, list | tuple | np.ndarray) and np.ndim(table[:1]) == 1
    return np.array([table], dtype=getattr(table, "dtype", object)) if is_flat else table


def _is_named(given: Source | FrameColumns | None) -> TypeIs[FrameColumns]:
    return isinstance(given, FrameColumns) and given.named


def _named(given: Source | FrameColumns, candidates: list[Any]) -> Source | FrameColumns:
    if isinstance(given, Source) or given.named:
        return given
    names = next((list(n) for n in candidates if n and len(n) == len(given.names)), None)
    return given._replace(names=names) if names else given


def _read(given: Source | FrameColumns, name: str, least_rows: int) -> tuple[Table, FrameColumns]:
    if isinstance(given, Source):
        table = finish(read_table(given, least_rows))
        values = [_values_of(column) for column in table.columns]
        given = FrameColumns([column.name for column in table.columns], values)
    else:
        table = finish(read_table(replace(as_source(given), name=name), least_rows))
    quantities = (j for j, column in enumerate(table.columns) if column.role == "quantity")
    return table, given._replace(quantities=tuple(quantities))


def _values_of(column: Column) -> list[Any]:
    if column.numbers is None:
        return [cell or None for cell in column.cells]
    return list(column.numbers.tolist())

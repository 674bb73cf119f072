"""Two columns of a learner's table as points on a plane, and as text for a link."""

import math

import numpy as np

from iforest.utils.arrays import Floats, read_only
from iforest_lab.compute import points
from iforest_lab.compute.points import MAX_POINTS, MIN_POINTS, Frame, Points
from iforest_lab.messages import RefusalError
from iforest_lab.tables.column import Column
from iforest_lab.tables.source import in_own_direction
from iforest_lab.tables.table import Table

_MARGIN = 0.08  # of the range, on each side
_LARGEST = 1e15
_NAME_LENGTH = 40


def number_columns(table: Table) -> dict[int, str]:
    """The name of each, by its place."""
    return {
        j: column.name
        for j, column in enumerate(table.columns)
        if column.numbers is not None and column.kind in ("number", "identifier", "constant")
    }


def from_table(table: Table, x: int, y: int) -> tuple[Points, int]:
    """With the count of rows that have both values. Too many of them are sampled."""
    columns = table.columns[x], table.columns[y]
    X = np.array([column.numbers for column in columns]).T
    X = X[np.isfinite(X).all(axis=1)]
    if len(X) < MIN_POINTS:
        raise RefusalError("own.two_columns")
    if np.abs(X).max() > _LARGEST:
        raise RefusalError("own.too_large")
    rows = np.sort(np.random.RandomState(0).permutation(len(X))[:MAX_POINTS])
    low, high = X[rows].min(axis=0), X[rows].max(axis=0)
    margin = _MARGIN * np.where(high > low, high - low, np.maximum(np.abs(low), 1))
    # Rounded, for a shorter link. A margin is wide enough to lose its last digits.
    corners = np.array([low - margin, high + margin]).T
    corners = np.array([ends.round(_decimals(*ends)) for ends in corners]).T
    names = _name(columns[0]), _name(columns[1])
    return Points(read_only(X[rows]), _frame(corners, names)), len(X)


def encode(own: Points) -> str:
    """The frame comes first, so that it stays put while points are moved."""
    return points.encode(np.vstack([own.frame.low, own.frame.high, own.X]))


def decode(text: str, names: tuple[str, str]) -> Points:
    anywhere = Frame((-2 * _LARGEST,) * 2, (2 * _LARGEST,) * 2, "own")
    pairs = points.decode(text, anywhere, MIN_POINTS + 2, MAX_POINTS + 2)
    frame, X = _frame(pairs[:2], names), pairs[2:]
    if not frame.holds(X):
        raise ValueError("a point is out of view")
    return Points(X, frame)


def short_name(name: str) -> str:
    name = " ".join(in_own_direction(name).split())
    return name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…"


def _name(column: Column) -> str:
    """With the unit that its cells carry."""
    unit = "".join(column.unit).strip()
    return short_name(f"{column.name} ({unit})" if unit not in column.name else column.name)


def _frame(corners: Floats, names: tuple[str, str]) -> Frame:
    (left, bottom), (right, top) = corners.tolist()
    decimals = _decimals(left, right), _decimals(bottom, top)
    return Frame((left, bottom), (right, top), "own", (names[0] or "x", names[1] or "y"), decimals)


def _decimals(low: float, high: float) -> int:
    """Enough to tell apart a thousand places or more along an axis. Its ends must be in order."""
    return min(max(3 - math.floor(math.log10(high - low)), 0), 30)

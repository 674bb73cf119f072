"""What a pipeline's steps do to each column, found by changing that column and watching.

Nothing here knows any class of step, so it works for scalers, imputers and encoders alike, and for
the user's own.
"""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from iforest.utils.arrays import Bools, Floats
from iforest_lab.findings.models.model import Input

type Transform = Callable[[list[list[Any]]], Floats]  # from columns of values to rows x places

_SIZES = np.geomspace(1e-9, 1e15, 200)
_DISTANCES = np.geomspace(1e-4, 1e4, 300)  # from the middle of a column, in its own size
_MOST_CATEGORIES = 50


def find_inputs(
    transform: Transform, columns: list[list[Any]], names: list[str], place_names: Sequence[str]
) -> list[Input]:
    """`column` and `mixes` count within `columns`. None is a missing value."""
    probe = _Probe(transform, columns)
    depends = np.array([probe.places_moved_by(j) for j in range(len(columns))])  # columns x places
    # A place may not have moved, such as that of a category which no row here has.
    for place in np.flatnonzero(~depends.any(axis=0)).tolist():
        if place_names and (j := _named_in(place_names[place], names)) is not None:
            depends[j, place] = True

    is_own = depends.sum(axis=0) == 1
    inputs = [
        probe.input_for(j, np.flatnonzero(moved & is_own).tolist())
        for j, moved in enumerate(depends)
        if moved.any()
    ]
    for place in np.flatnonzero(~is_own).tolist():
        name = place_names[place].split("__")[-1] if place_names else f"input {place + 1}"
        mixes = tuple(np.flatnonzero(depends[:, place]).tolist())
        inputs.append(Input(None, (place,), name=name, mixes=mixes))
    return inputs


def _named_in(place_name: str, names: list[str]) -> int | None:
    """The column in a name such as "encode__rank_Prof" or "missingindicator_age"."""
    own = place_name.split("__", 1)[-1]
    fitting = [
        j
        for j, name in enumerate(names)
        if f"{own}_".startswith(f"{name}_") or own.endswith(f"_{name}")
    ]
    return max(fitting, key=lambda j: len(names[j]), default=None)


def _is_monotone(values: Floats) -> bool:
    """With more than one step, so that the value can be told from what it became."""
    steps, slack = np.diff(values), 1e-9 * np.abs(values[1:])
    return bool(np.count_nonzero(steps) > 1 and ((steps >= -slack).all() or (steps <= slack).all()))


class _Probe:
    """One row with no gaps, in which a column at a time is given other values."""

    def __init__(self, transform: Transform, columns: list[list[Any]]) -> None:
        self._transform = transform
        self._seen = [
            list(dict.fromkeys(v for v in column[:20_000] if v is not None and v == v))
            for column in columns
        ]
        self._row = [seen[0] if seen else None for seen in self._seen]
        self._before = transform([[value] for value in self._row])[0]

    def places_moved_by(self, j: int) -> Bools:
        moved = np.zeros(len(self._before), dtype=bool)
        trials = [self._seen[j][:_MOST_CATEGORIES]]
        if self._is_numeric(j):
            trials.append((abs(self._middle(j)) * np.array([0.5, 1.5, 100]) + 0.5).tolist())
        for after in (self._try(j, values) for values in trials if values):
            if after is not None:
                moved |= ~np.isclose(after, self._before, 1e-9, 1e-12, equal_nan=True).all(axis=0)
        return moved

    def input_for(self, j: int, places: list[int]) -> Input:
        if not self._is_numeric(j):
            return Input(j, tuple(places), is_category=True)
        values, after = self._sweep(j, places)
        if steady := [place for place in places if _is_monotone(after[:, place])]:
            places = [steady[0], *(place for place in places if place != steady[0])]
            return Input(j, tuple(places), curve=np.column_stack([values, after[:, places]]))
        # Whole numbers that no curve fits have been encoded, as the numbers of shops might be.
        is_category = bool(places) and all(value % 1 == 0 for value in self._seen[j])
        return Input(j, tuple(places), is_category)

    def _sweep(self, j: int, places: list[int]) -> tuple[Floats, Floats]:
        """Numbers of every size that the steps accept, and what becomes of each."""
        own, middle = np.array(self._seen[j][:2000] or [0], dtype=float), self._middle(j)
        near = (abs(middle) or 1) * _DISTANCES
        grid = np.unique(np.r_[own[:500], 0, _SIZES, -_SIZES, middle + near, middle - near])
        for values in grid, grid[grid > 0], grid[(grid >= own.min()) & (grid <= own.max())]:
            if (after := self._try(j, values.tolist())) is not None:
                usable = np.isfinite(after[:, places]).all(axis=1)
                return values[usable], after[usable]
        return np.empty(0), np.empty((0, len(self._before)))

    def _try(self, j: int, values: list[Any]) -> Floats | None:
        """None if a step refuses them, as a logarithm or an encoder may."""
        columns = [values if k == j else [value] * len(values) for k, value in enumerate(self._row)]
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._transform(columns)
        except ValueError, TypeError, ArithmeticError:
            return None

    def _is_numeric(self, j: int) -> bool:
        return all(isinstance(value, int | float) for value in self._seen[j][:100])

    def _middle(self, j: int) -> float:
        return float(np.median(self._seen[j][:2000] or [0]))

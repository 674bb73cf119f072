"""What a pipeline's steps do to each column, found by changing that column and watching.

Nothing here knows any class of step, so it works for scalers, imputers and encoders alike, and for
the user's own.
"""

import warnings
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from iforest.utils.arrays import Bools, Floats
from iforest_lab.findings.models.given import Given
from iforest_lab.findings.models.model import Input

type Transform = Callable[[Any], Floats]  # from a table to rows x places

_SIZES = np.geomspace(1e-9, 1e15, 200)
_DISTANCES = np.geomspace(1e-4, 1e4, 300)  # from the middle of a column, in its own size
_MOST_ROWS, _MOST_CATEGORIES = 20_000, 50


def find_inputs(
    transform: Transform, given: Given, X: Floats, names: list[str], place_names: Sequence[str]
) -> list[Input]:
    """X is the whole table after the steps. `column` and `mixes` count within `given`."""
    probe, n_places = _Probe(transform, given, X), X.shape[1]
    depends = np.zeros((len(names), n_places), dtype=bool)
    if probe.is_row_by_row:
        depends[:] = [probe.places_moved_by(j) for j in range(len(names))]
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
        name = f"transformed {name}" if name in names else name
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


def _differs(after: Floats, before: Floats) -> Bools:
    differs: Bools = ~np.isclose(after, before, 1e-6, 1e-9, equal_nan=True)
    return differs


class _Probe:
    """One row, in which a column at a time is given other values."""

    def __init__(self, transform: Transform, given: Given, X: Floats) -> None:
        self._transform, self._given, self._X = transform, given, X
        # For each column, a row that has each of its values.
        self._seen: list[dict[Any, int]] = [
            {v: row for row, v in enumerate(column[:_MOST_ROWS]) if v is not None and v == v}
            for column in given.values
        ]
        # A gap would be imputed from other columns, and a zero would hide a product.
        flaws = [[v is None or v != v or v == 0 for v in column[:500]] for column in given.values]
        self._row = int(np.sum(flaws, axis=0).argmin())

    @property
    def is_row_by_row(self) -> bool:
        """Whether a row becomes the same alone as among others, unlike a change since the last."""
        rows = sorted({self._row, len(self._X) // 2, len(self._X) - 1})
        alone = [self._try(self._given.taken([row])) for row in rows]
        return all(
            after is not None and not _differs(after, self._X[row]).any()
            for after, row in zip(alone, rows, strict=True)
        )

    def places_moved_by(self, j: int) -> Bools:
        moved = np.zeros(self._X.shape[1], dtype=bool)
        trials: list[list[int] | Floats] = [list(self._seen[j].values())[:_MOST_CATEGORIES]]
        if self._is_numeric(j):
            trials.append(abs(self._middle(j)) * np.array([0.5, 1.5, 100]) + 0.5)
        for others in filter(len, trials):
            if (after := self._try(self._given.varied(self._row, j, others))) is not None:
                moved |= _differs(after, self._X[self._row]).any(axis=0)
        return moved

    def input_for(self, j: int, places: list[int]) -> Input:
        if not self._is_numeric(j):
            return Input(j, tuple(places), is_category=True)
        values, after = self._sweep(j, places)
        if steady := [place for place in places if _is_monotone(after[:, place])]:
            places = [steady[0], *(place for place in places if place != steady[0])]
            return Input(j, tuple(places), curve=np.column_stack([values, after[:, places]]))
        # An encoder, as for the numbers of shops, refuses or ignores all numbers but its own.
        strangers = after[~np.isin(values, list(self._seen[j])) & (values % 1 != 0)][:, places]
        return Input(
            j, tuple(places), is_category=bool(places) and (strangers == strangers[:1]).all().item()
        )

    def _sweep(self, j: int, places: list[int]) -> tuple[Floats, Floats]:
        """Numbers of every size that the steps accept, and what becomes of each."""
        own, middle = np.array(list(self._seen[j])[:2000] or [0], dtype=float), self._middle(j)
        near = (abs(middle) or 1) * _DISTANCES
        grid = np.unique(np.r_[own[:500], 0, _SIZES, -_SIZES, middle + near, middle - near])
        for values in grid, grid[grid > 0], grid[(grid >= own.min()) & (grid <= own.max())]:
            if (after := self._try(self._given.varied(self._row, j, values))) is not None:
                usable = np.isfinite(after[:, places]).all(axis=1)
                return values[usable], after[usable]
        return np.empty(0), self._X[:0]

    def _try(self, table: Any) -> Floats | None:
        """None if a step refuses it, as a logarithm or an encoder may."""
        try:
            with warnings.catch_warnings(action="ignore"):
                after = self._transform(table)
        except Exception:  # The user's own steps can fail in any way.
            return None
        return after if after.shape == (len(table), self._X.shape[1]) else None

    def _is_numeric(self, j: int) -> bool:
        return all(isinstance(value, int | float | Decimal) for value in self._seen[j])

    def _middle(self, j: int) -> float:
        return float(np.median(np.array(list(self._seen[j])[:2000] or [0], dtype=float)))

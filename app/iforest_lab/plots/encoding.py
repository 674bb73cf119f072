"""A view's plots as JSON: all of them at first, and after that only what has changed."""

import base64
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from iforest.utils.arrays import Floats
from iforest_lab.plots.models import Model, with_parts

_LONG = 128  # A column of more numbers than this is worth packing.
_STEPS = 2**16 - 1
_FINEST = 500  # The middle third of a rounded column spans at least this many steps.


class Encoder:
    """A model is named by its place in the list of all of them."""

    def __init__(self, plots: Mapping[str, Model]) -> None:
        self._places = {model: i for i, model in enumerate(with_parts(plots.values()))}
        self._slots = {name: self._places[plot] for name, plot in plots.items()}
        self._sent: dict[Model, dict[str, Any]] = {}

    def whole(self) -> dict[str, Any]:
        self._sent = {}
        kinds = [model.kind for model in self._places]
        return {"kinds": kinds, "slots": self._slots, **self.changes()}

    def changes(self) -> dict[str, Any]:
        """A view must replace a value to change it, since the old one is kept for comparing."""
        changes, is_first = [], not self._sent
        for model, place in self._places.items():
            if model.is_touched or is_first:
                changed = _changed(vars(model), self._sent.get(model, {}))
                if changed or is_first:
                    changes.append((place, self._encode(changed)))
                self._sent[model], model.is_touched = vars(model).copy(), False
        return {"changes": changes}

    def _encode(self, value: Any) -> Any:
        match value:
            case Model():
                return {"model": self._places[value]}
            case Column():
                return value.encoded()
            case dict():
                return {name: self._encode(item) for name, item in value.items()}
            case list() | tuple():
                return [self._encode(item) for item in value]
            case np.generic():
                return value.item()
        return value


def _changed(now: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    changed = {name: new for name, new in now.items() if name not in before or before[name] != new}
    if "data" in changed:  # Of a table, only the columns that differ.
        changed["data"] = _changed(now["data"], before.get("data", {}))
    return changed


class Column(NamedTuple):
    """One column of a layer's data. Unlike arrays, two columns are simply equal or not."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    content: bytes

    @classmethod
    def of(cls, values: np.ndarray[Any, Any]) -> Column:
        return cls(values.shape, values.dtype, values.tobytes())

    @property
    def values(self) -> np.ndarray[Any, Any]:
        return np.ndarray(self.shape, self.dtype, self.content)

    def encoded(self) -> object:
        values = self.values
        if values.dtype.kind == "U":
            return values.tolist()
        if values.ndim == 3:
            return [_packed(image) for image in values]
        values = values.astype("<f8")
        if not np.isfinite(values).all():  # JSON has no NaN.
            return _packed(values)
        return values.tolist() if len(values) <= _LONG else _rounded(values)


def _rounded(values: Floats) -> dict[str, object]:
    """Two bytes for each number, if that moves none of them by enough to be seen.

    They are the differences between neighbours, which compress well for a curve or for ids.
    """
    low, lower, upper, high = np.sort(values)[np.linspace(0, len(values) - 1, 4).astype(int)]
    step = (high - low) / _STEPS
    if (values % 1 == 0).all():  # They may be ids.
        step, is_close = 1.0, high - low <= _STEPS
    else:
        is_close = 0 < step * _FINEST <= upper - lower
    if not is_close:
        return _packed(values)
    steps = np.rint((values - low) / step).astype("<u2")
    return _packed(np.diff(steps, prepend=np.uint16(0))) | {"low": low, "step": step}


def _packed(array: np.ndarray[Any, Any]) -> dict[str, object]:
    encoded = base64.b64encode(array.tobytes()).decode()
    return {"bytes": encoded, "dtype": array.dtype.name, "shape": array.shape}

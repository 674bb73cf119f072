"""A view's plots as JSON: all of them at first, and after that only what has changed."""

import base64
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from iforest_lab.plots.models import Model, with_parts

_LONG = 400  # A column of more numbers than this is worth packing.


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
        changes = []
        for model, place in self._places.items():
            now, before = vars(model), self._sent.get(model)
            if before is None or now != before:
                changes.append((place, self._encode(_changed(now, before or {}))))
                self._sent[model] = now.copy()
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
        if len(values) <= _LONG and np.isfinite(values).all():  # JSON has no NaN.
            return values.astype(float).tolist()
        return _packed(values.astype("<f4"))


def _packed(array: np.ndarray[Any, Any]) -> dict[str, object]:
    encoded = base64.b64encode(array.tobytes()).decode()
    return {"bytes": encoded, "dtype": array.dtype.name, "shape": array.shape}

"""Bokeh's models as plain data, which static/page/plots.js hands to BokehJS.

Bokeh's own Python classes need 100 ms to build a lesson's plots, and seconds to import in a
browser. So only the tests use them, to check every name and value that is given here.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any


class Model:
    """`kind` names one of Bokeh's classes, and every other attribute one of its properties."""

    __slots__ = "__dict__", "is_touched", "kind"

    def __init__(self, kind: str, /, **properties: object) -> None:
        self.kind = kind
        self.update(**properties)

    def update(self, **properties: object) -> None:
        vars(self).update(properties)
        self.is_touched = True

    def __setattr__(self, name: str, value: object) -> None:
        object.__setattr__(self, "is_touched", True)  # until it is sent
        object.__setattr__(self, name, value)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def with_parts(values: Iterable[object]) -> list[Model]:
    """These models and all that they refer to, once each. A model comes after its parts."""
    return list(dict.fromkeys(_parts_first(values)))


def _parts_first(values: Iterable[object]) -> Iterator[Model]:
    for value in values:
        if isinstance(value, Model):
            yield from _parts_first(vars(value).values())
            yield value
        elif isinstance(value, list):
            yield from _parts_first(value)

"""The arithmetic behind the controls in `controls.html`."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from iforest_lab.ui.lesson import Lesson


def number_attributes(
    lesson: Lesson, name: str, stops: Sequence[int] | None = None, most: int | None = None
) -> dict[str, object]:
    """For the slider or field of a setting.

    With `stops`, a slider moves between those values. With `most`, it ends short of the bound.
    """
    setting, value = lesson.param[name], getattr(lesson, name)
    low, high = setting.bounds
    if not stops:
        return {"min": low, "max": most or high, "step": setting.step or 1, "value": value}
    stops = [*(stop for stop in stops if stop < high), high]
    place = sum(stop < value for stop in stops)
    return {"data-stops": json.dumps(stops), "min": 0, "max": len(stops) - 1, "value": place}


class Pages(NamedTuple):
    """A long list that is shown a page at a time. Pages are counted from 1."""

    number: int
    last: int
    items: range  # those on this page

    @classmethod
    def of(cls, n_items: int, per_page: int, wanted: int) -> Pages:
        last = max(-(-n_items // per_page), 1)
        number = min(wanted, last)
        return cls(number, last, range(n_items)[(number - 1) * per_page :][:per_page])

    @property
    def previous(self) -> int:
        return self.number - 1

    @property
    def next(self) -> int:
        return self.number + 1

"""Each lesson's plots, built ahead while nobody is waiting. Bokeh needs up to 100 ms for them."""

import asyncio
import time
from functools import cache, partial
from typing import Any, NamedTuple

import panel as pn

from iforest_lab import jobs, preferences
from iforest_lab.lab import Lab
from iforest_lab.lessons import LESSONS, new_view
from iforest_lab.lessons.base import View
from iforest_lab.plots.look import restyle
from iforest_lab.preferences import Preferences
from iforest_lab.templates import page

QUIET_SECONDS = 2


class Plots(NamedTuple):
    """A view, and a pane for each of its plots."""

    view: View[Any]
    panes: list[pn.pane.Bokeh]


class Stock:
    """At most one spare of each lesson, for the preferences of the latest visitor."""

    def __init__(self) -> None:
        self._spares: dict[str, tuple[Preferences, Plots]] = {}
        self.visited(Preferences())

    def visited(self, wanted: Preferences) -> None:
        """Note that someone is using the lab now."""
        self._wanted, self._quiet_at = wanted, time.monotonic() + QUIET_SECONDS

    def take(self, key: str, wanted: Preferences) -> Plots:
        """Plots that nobody else has."""
        return self._spares.pop(key)[1] if self._has(key, wanted) else _build(key, wanted)

    def add(self, key: str) -> None:
        """Build a spare."""
        wanted = self._wanted
        self._spares[key] = wanted, _build(key, wanted)
        _compile(key)

    async def keep_up(self) -> None:
        """Add what is missing whenever the lab is quiet, for ever."""
        while True:
            missing = [key for key in LESSONS if not self._has(key, self._wanted)]
            if missing and time.monotonic() > self._quiet_at:
                await jobs.aside(partial(self.add, missing[0]), waits=False)
            else:
                await asyncio.sleep(0.5)

    def _has(self, key: str, wanted: Preferences) -> bool:
        return key in self._spares and self._spares[key][0] == wanted


@cache
def _compile(key: str) -> None:
    """A lesson's first page has modules to import and templates to compile."""
    page(Lab({"lesson": key}))


def _build(key: str, wanted: Preferences) -> Plots:
    with preferences.using(wanted):
        view, panes = new_view(key), []
        restyle(view.plots.values())
    for name, plot in view.plots.items():
        plot.name = f"{key}/{name}"
        panes.append(pn.pane.Bokeh(plot, name=plot.name, sizing_mode="stretch_both", margin=0))
    return Plots(view, panes)


STOCK = Stock()

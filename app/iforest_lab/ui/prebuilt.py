"""Each lesson's plots, built ahead while nobody is waiting. Bokeh needs up to 100 ms for them."""

import asyncio
import time
from functools import cache, partial
from typing import Any, NamedTuple

import panel as pn

from iforest_lab.compute import jobs
from iforest_lab.messages import preferences
from iforest_lab.messages.preferences import Preferences
from iforest_lab.plots.restyle import restyle
from iforest_lab.ui.curriculum import Curriculum
from iforest_lab.ui.templates import page
from iforest_lab.ui.view import View
from iforest_lab.ui.visit import Visit

QUIET_SECONDS = 2


class Plots(NamedTuple):
    """A view, and a pane for each of its plots."""

    view: View[Any]
    panes: list[pn.pane.Bokeh]


class PrebuiltPlots:
    """At most one spare of each lesson, for the preferences of the latest visitor."""

    def __init__(self, curriculum: Curriculum) -> None:
        self._curriculum = curriculum
        self._spares: dict[str, tuple[Preferences, Plots]] = {}
        self.note_visitor(Preferences())

    def note_visitor(self, wanted: Preferences) -> None:
        """Someone is using the lab now, with these preferences."""
        self._wanted, self._quiet_at = wanted, time.monotonic() + QUIET_SECONDS

    def take(self, key: str, wanted: Preferences) -> Plots:
        """Plots that nobody else has: the spare, or else new ones."""
        return self._spares.pop(key)[1] if self._has(key, wanted) else self._build(key, wanted)

    def add(self, key: str) -> None:
        """Build a spare."""
        wanted = self._wanted
        self._spares[key] = wanted, self._build(key, wanted)
        _warm_up(self._curriculum, key)

    async def keep_up(self) -> None:
        """Add what is missing whenever the lab is quiet, for ever."""
        while True:
            missing = [key for key in self._curriculum.keys if not self._has(key, self._wanted)]
            if missing and time.monotonic() > self._quiet_at:
                await jobs.in_background(partial(self.add, missing[0]), waits=False)
            else:
                await asyncio.sleep(0.5)

    def _has(self, key: str, wanted: Preferences) -> bool:
        return key in self._spares and self._spares[key][0] == wanted

    def _build(self, key: str, wanted: Preferences) -> Plots:
        with preferences.using(wanted):
            view, panes = self._curriculum.new_view(key), []
            restyle(view.plots.values())
        for name, plot in view.plots.items():
            plot.name = f"{key}/{name}"
            panes.append(pn.pane.Bokeh(plot, name=plot.name, sizing_mode="stretch_both", margin=0))
        return Plots(view, panes)


@cache
def _warm_up(curriculum: Curriculum, key: str) -> None:
    """A lesson's first page has modules to import and templates to compile."""
    page(Visit(curriculum, {"lesson": key}))

"""The visible lab: navigation, the open lesson's text and plots, and the link."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import panel as pn
from panel.models.esm import DataEvent

from iforest_lab import jobs, links
from iforest_lab.controls.page import Page
from iforest_lab.lab import Lab
from iforest_lab.lessons import new_view
from iforest_lab.lessons.base import View
from iforest_lab.templates import render


class Shell(pn.viewable.Viewer):
    """After each request, text, plots and link are all drawn from the state, so they agree."""

    def __init__(self, query: Mapping[str, str]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._lab = Lab(query)
        self._views: dict[str, tuple[View[Any], list[pn.pane.Bokeh]]] = {}
        self._page = Page(sizing_mode="stretch_width", margin=0)  # type: ignore[no-untyped-call]
        self._page.on_msg(self._answer)
        self._draw(answered=0)

    def __panel__(self) -> Page:
        return self._page

    def _answer(self, event: DataEvent) -> None:
        request, lab = event.data, self._lab
        try:
            # A request can still be on its way from a lesson that has just been left.
            if request["action"] != "work" and request["lesson"] in (None, lab.lesson.key):
                lab.handle(request["action"], *request["arguments"])
        finally:  # The page waits for an answer before it asks again.
            # New work gets its first slice at once, so that quick work shows no progress bar.
            if (job := lab.lesson.job) and (request["action"] == "work" or not job.started):
                pn.state.execute(partial(self._work, request["number"]))
            else:
                self._reply(request["number"])

    async def _work(self, number: int) -> None:
        try:
            await jobs.aside(partial(self._lab.handle, "work"))
        finally:
            self._reply(number)

    def _reply(self, number: int) -> None:
        with pn.io.hold():
            self._draw(answered=number)

    def _draw(self, answered: int) -> None:
        lesson = self._lab.lesson
        if lesson.key not in self._views:
            view = new_view(lesson.key)
            panes = [
                pn.pane.Bokeh(plot, name=name, sizing_mode="stretch_both", margin=0)
                for name, plot in view.plots.items()
            ]
            self._views[lesson.key] = view, panes
        view, panes = self._views[lesson.key]
        view.draw(lesson)

        html = render(f"lessons/{lesson.key}.html", s=lesson, notices=self._lab.notices)
        if self._page.plots != panes:
            self._page.plots = panes
        self._page.content = {
            "html": html,
            "lesson": lesson.key,
            "link": links.write(lesson),
            "slots": list(view.plots),
            "tick": lesson.tick_after,
            "working": lesson.job is not None,
            "answered": answered,
            "download": lesson.outbox.copy(),
        }
        lesson.outbox.clear()

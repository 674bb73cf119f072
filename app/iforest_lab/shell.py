"""The visible lab: navigation, the open lesson's text and plots, and the link."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import panel as pn
from panel.models.esm import DataEvent

from iforest_lab import jobs, links, preferences, theme
from iforest_lab.controls.page import Page
from iforest_lab.lab import Lab
from iforest_lab.lessons import new_view
from iforest_lab.lessons.base import View
from iforest_lab.plots.look import restyle
from iforest_lab.templates import page
from iforest_lab.text import plain, say


class Shell(pn.viewable.Viewer):
    """After each request, text, plots and link are all drawn from the state, so they agree."""

    def __init__(self, query: Mapping[str, str], invitation: object = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._lab, self._invitation = Lab(query), invitation
        self._drawn_for = self._lab.preferences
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
            # A lesson that is being opened is shown first.
            job, action = lab.lesson.job, request["action"]
            if job and (action == "work" or not (job.started or action == "visit")):
                pn.state.execute(partial(self._work, request["number"], job.waits))
            else:
                self._reply(request["number"])

    async def _work(self, number: int, waits: bool) -> None:
        try:
            with preferences.using(self._lab.preferences):
                await jobs.aside(partial(self._lab.handle, "work"), waits)
        finally:
            # The newer Panel loses changes that are not made under the document's lock.
            pn.state.execute(partial(self._reply, number), schedule=True)

    def _reply(self, number: int) -> None:
        try:
            with pn.io.hold():
                self._draw(answered=number)
        except Exception:  # Without an answer the page would wait for ever, and could not be left.
            stopped = {"answered": number, "working": False, "tick": None, "download": []}
            self._page.content = {**self._page.content, **stopped, "failed": True}
            raise

    def _draw(self, answered: int) -> None:
        lab, lesson = self._lab, self._lab.lesson
        with preferences.using(lab.preferences):
            view, panes = self._view()
            view.draw(lesson)
            frame = {
                **lab.preferences._asdict(),
                "dir": str(say("language.direction")),
                "style": theme.variables(),
                "disconnected": plain(say("lab.disconnected")),
                "failure": plain(say("lab.failure")),
            }
        if self._page.plots != panes:
            self._page.plots = panes
        self._page.content = {
            "html": page(lab, invitation=self._invitation),
            "frame": frame,
            "lesson": lesson.key,
            "link": links.write(lesson, lab.preferences),
            "tick": lesson.tick_after,
            "working": lesson.job is not None,
            "answered": answered,
            "download": lesson.outbox.copy(),
        }
        lesson.outbox.clear()

    def _view(self) -> tuple[View[Any], list[pn.pane.Bokeh]]:
        """A lesson's plots are built when it is first opened, and again for other preferences."""
        key = self._lab.lesson.key
        if self._drawn_for != self._lab.preferences:
            self._drawn_for, self._views = self._lab.preferences, {}
        if key not in self._views:
            view, panes = new_view(key), []
            for name, plot in view.plots.items():
                restyle(plot)
                plot.name = f"{key}/{name}"
                panes.append(
                    pn.pane.Bokeh(plot, name=plot.name, sizing_mode="stretch_both", margin=0)
                )
            self._views[key] = view, panes
        return self._views[key]

"""The visible lab: navigation, the open lesson's text and plots, and the link."""

from collections.abc import Mapping
from functools import partial

import panel as pn
from panel.models.esm import DataEvent

from iforest_lab import jobs, links, preferences, theme
from iforest_lab.controls.page import Page
from iforest_lab.lab import Lab
from iforest_lab.stock import STOCK, Plots
from iforest_lab.templates import page
from iforest_lab.text import plain, say


class Shell(pn.viewable.Viewer):
    """After each request, text, plots and link are all drawn from the state, so they agree."""

    def __init__(self, query: Mapping[str, str], invitation: object = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._lab, self._invitation = Lab(query), invitation
        self._drawn_for = self._lab.preferences
        self._plots: dict[str, Plots] = {}
        self._page = Page(sizing_mode="stretch_width", margin=0)  # type: ignore[no-untyped-call]
        self._page.on_msg(self._answer)
        self._draw(answered=0)

    def __panel__(self) -> Page:
        return self._page

    def _answer(self, event: DataEvent) -> None:
        """Each request gets exactly one answer: the page waits for it before it asks again."""
        lab, (action, number) = self._lab, (event.data["action"], event.data["number"])
        try:
            # A request can still be on its way from a lesson that has just been left.
            if action not in ("work", "draw") and event.data["lesson"] in (None, lab.lesson.key):
                lab.handle(action, *event.data["arguments"])
        finally:
            job = lab.lesson.job
            opening = action == "draw" or self._is_another_lesson
            # New work gets its first slice at once, so that quick work shows no progress bar.
            if job and (action == "work" or not (job.started or opening)):
                pn.state.execute(partial(self._work, number, job.waits))
            else:
                self._reply(number)

    @property
    def _is_another_lesson(self) -> bool:
        return bool(self._page.content["lesson"] != self._lab.lesson.key)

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
                if self._is_another_lesson:  # The page lays out its text while the plots are built.
                    self._write(number, drawn=False)
                else:
                    self._draw(number)
        except Exception:  # Without an answer the page would wait for ever, and could not be left.
            stopped = {"drawn": True, "working": False, "tick": None, "download": ()}
            self._page.content = self._page.content | stopped | {"answered": number, "failed": True}
            raise

    def _draw(self, answered: int) -> None:
        lesson, wanted = self._lab.lesson, self._lab.preferences
        STOCK.visited(wanted)
        if self._drawn_for != wanted:
            self._drawn_for, self._plots = wanted, {}
        if lesson.key not in self._plots:
            self._plots[lesson.key] = STOCK.take(lesson.key, wanted)
        view, panes = self._plots[lesson.key]
        with preferences.using(wanted):
            view.draw(lesson)
        if self._page.plots != panes:
            self._page.plots = panes
        self._write(answered)

    def _write(self, answered: int, drawn: bool = True) -> None:
        lab, lesson = self._lab, self._lab.lesson
        with preferences.using(lab.preferences):
            frame = {
                **lab.preferences._asdict(),
                "dir": str(say("language.direction")),
                "style": theme.variables(),
                "disconnected": plain(say("lab.disconnected")),
                "failure": plain(say("lab.failure")),
            }
        self._page.content = {
            "html": page(lab, invitation=self._invitation),
            "frame": frame,
            "lesson": lesson.key,
            "link": links.write(lesson, lab.preferences),
            "tick": lesson.tick_after,
            "working": lesson.job is not None,
            "answered": answered,
            "drawn": drawn,
            "download": lesson.outbox.copy(),
        }
        lesson.outbox.clear()

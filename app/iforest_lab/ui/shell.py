"""The visible lab: navigation, the open lesson's text and plots, and the link."""

from functools import partial
from typing import Any

import panel as pn

from iforest_lab.compute import jobs
from iforest_lab.messages import plain, preferences, say
from iforest_lab.plots import theme
from iforest_lab.ui import links, templates
from iforest_lab.ui.invitation import Invitation
from iforest_lab.ui.lectern import Lectern
from iforest_lab.ui.page import Page
from iforest_lab.ui.prebuilt import Plots, PrebuiltPlots
from iforest_lab.ui.visit import Visit


class Shell:
    """After each request, text, plots and link are all drawn from the state, so they agree."""

    def __init__(
        self,
        visit: Visit,
        page: Page,
        prebuilt: PrebuiltPlots | None = None,
        invitation: Invitation | None = None,
        lectern: Lectern | None = None,
    ) -> None:
        self._visit, self.page, self._invitation = visit, page, invitation
        self._prebuilt = prebuilt or PrebuiltPlots(visit.curriculum)
        self._lectern = lectern or Lectern(visit)
        self._drawn_for = visit.preferences
        self._plots: dict[str, Plots] = {}
        self.page.on_msg(self._answer)
        self._draw(answered=0)

    def _answer(self, event: Any) -> None:
        """Each request gets exactly one answer: the page waits for it before it asks again."""
        visit, (action, number) = self._visit, (event.data["action"], event.data["number"])
        try:
            if action == "invite" and self._invitation:  # for this tab's "Join" dialog alone
                self._invitation = self._invitation.showing(*event.data["arguments"])
                action = "draw"
            # A request can still be on its way from a lesson that has just been left.
            if action not in ("work", "draw") and event.data["lesson"] in (None, visit.lesson.key):
                self._lectern.handle(action, *event.data["arguments"])
        finally:
            job = visit.lesson.job
            opening = action == "draw" or self._is_another_lesson
            # New work gets its first slice at once, so that quick work shows no progress bar.
            if job and (action == "work" or not (job.started or opening)):
                pn.state.execute(partial(self._work, number, job.waits))
            else:
                self._reply(number)

    @property
    def _is_another_lesson(self) -> bool:
        return bool(self.page.content["lesson"] != self._visit.lesson.key)

    async def _work(self, number: int, waits: bool) -> None:
        try:
            with preferences.using(self._visit.preferences):
                await jobs.in_background(partial(self._visit.handle, "work"), waits)
        finally:
            # Panel loses changes that are not made under the document's lock.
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
            self.page.content = self.page.content | stopped | {"answered": number, "failed": True}
            raise

    def _draw(self, answered: int) -> None:
        lesson, wanted = self._visit.lesson, self._visit.preferences
        self._prebuilt.note_visitor(wanted)
        if self._drawn_for != wanted:
            self._drawn_for, self._plots = wanted, {}
        if lesson.key not in self._plots:
            self._plots[lesson.key] = self._prebuilt.take(lesson.key, wanted)
        view, panes = self._plots[lesson.key]
        with preferences.using(wanted):
            view.draw(lesson)
        if self.page.plots != panes:
            self.page.plots = panes
        self._write(answered)

    def _write(self, answered: int, drawn: bool = True) -> None:
        visit, lesson = self._visit, self._visit.lesson
        self._lectern.catch_up()
        with preferences.using(visit.preferences):
            frame = {
                **visit.preferences._asdict(),
                "dir": str(say("language.direction")),
                "style": theme.css_variables(),
                "disconnected": plain(say("lab.disconnected")),
                "disconnected_unkept": plain(say("lab.disconnected_unkept")),
                "failure": plain(say("lab.failure")),
            }
        self.page.content = {
            "html": templates.page(visit, self._invitation, self._lectern),
            "frame": frame,
            "lesson": lesson.key,
            "link": links.write(lesson, visit.preferences) + visit.guide.link_ending,
            "notes": templates.notes(visit),
            "entry": f"{lesson.key} {lesson.history_entry}",
            # A tour's scene must not call a kept table back onto the projector.
            "keepsake": None if visit.guide.is_staged else lesson.keepsake,
            "tick": lesson.tick_after,
            "working": lesson.job is not None,
            "answered": answered,
            "drawn": drawn,
            "download": lesson.outbox.copy(),
        }
        lesson.outbox.clear()

"""The visible lab: navigation, the open lesson's text and plots, and the link."""

import copy
import logging
import time
from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from iforest_lab.compute import background, jobs
from iforest_lab.messages import plain, preferences, say
from iforest_lab.plots import theme
from iforest_lab.plots.encoding import Encoder
from iforest_lab.plots.restyle import restyle
from iforest_lab.ui import answers, links, templates
from iforest_lab.ui.answers import Answer
from iforest_lab.ui.invitation import Invitation
from iforest_lab.ui.lectern import Lectern
from iforest_lab.ui.view import View
from iforest_lab.ui.visit import Visit

_log = logging.getLogger(__name__)
_STOPPED = {"failed": True, "working": False, "tick": None}


class _Plots(NamedTuple):
    name: str  # of the lesson and the preferences that they were built for
    view: View[Any]
    encoder: Encoder


class Shell:
    """After each request, text, plots and link are all drawn from the state, so they agree.

    It does not know how requests and answers travel: by a socket, a web worker or Panel.
    """

    def __init__(
        self, visit: Visit, invitation: Invitation | None = None, lectern: Lectern | None = None
    ) -> None:
        self.visit, self._invitation = visit, invitation
        self._lectern = lectern or Lectern(visit)
        self._number = 0  # of answers so far
        self._content: dict[str, Any] = {}  # what the page has, but for the plots
        self._plots: _Plots | None = None
        self._plots_sent = ""

    async def answer(self, request: Mapping[str, Any]) -> Answer:
        """Each request gets exactly one answer: the page waits for it before it asks again."""
        try:
            await self._carry_out(request["action"], request["arguments"], request["lesson"])
            return self.draw(whole=request["action"] == "draw")
        except Exception:  # Without an answer the page would wait for ever, and could not be left.
            _log.exception("A request could not be answered.")
            return self._changes(self._content | _STOPPED)

    def draw(self, whole: bool = False) -> Answer:
        """What has changed since the last answer, or else the whole page."""
        self._lectern.catch_up()
        with preferences.using(self.visit.preferences):
            plots = self._draw_plots()
        content = self._write()
        if whole:
            self._content, self._plots_sent = {}, ""
        encoded = (
            plots.encoder.changes() if self._plots_sent == plots.name else plots.encoder.whole()
        )
        self._plots_sent = plots.name
        outbox = self.visit.lesson.outbox
        download, outbox[:] = outbox.copy(), []
        return self._changes(content) | {
            "plots": {"name": plots.name, **encoded},
            "download": download,
        }

    async def begin_work(self) -> None:
        """New work gets a slice at once, if it can, so that quick work shows no progress bar."""
        deadline = time.monotonic() + jobs.SLICE_SECONDS / 2
        while (job := self.visit.lesson.job) and not (job.started or job.waits):
            if background.is_busy() or time.monotonic() > deadline:
                return
            await self.work()

    async def work(self) -> None:
        """Give long work one slice, off the thread that answers the visitors."""
        if job := self.visit.lesson.job:
            with preferences.using(self.visit.preferences):
                await background.run(partial(self.visit.handle, "work"), job.waits)

    async def _carry_out(self, action: str, arguments: list[Any], lesson: str | None) -> None:
        if action == "invite" and self._invitation:  # for this tab's "Join" dialog alone
            self._invitation = self._invitation.showing(*arguments)
        # A request can still be on its way from a lesson that has just been left.
        elif action not in ("work", "draw") and lesson in (None, self.visit.lesson.key):
            self._lectern.handle(action, *arguments)
        await (self.work() if action == "work" else self.begin_work())

    def _changes(self, content: dict[str, Any]) -> Answer:
        self._number += 1
        answer = answers.changed(content, self._content)
        answer |= {"number": self._number, "whole": not self._content}
        self._content = content
        return answer

    def _draw_plots(self) -> _Plots:
        lesson = self.visit.lesson
        name = " ".join([lesson.key, *self.visit.preferences])
        if self._plots is None or self._plots.name != name:
            view = self.visit.curriculum.new_view(lesson.key)
            restyle(view.plots.values())
            self._plots, self._plots_sent = _Plots(name, view, Encoder(view.plots)), ""
        self._plots.view.draw(lesson)
        return self._plots

    def _write(self) -> dict[str, Any]:
        visit, lesson = self.visit, self.visit.lesson
        return {
            "html": templates.page(visit, self._invitation, self._lectern),
            "frame": _frame(visit.preferences),
            "lesson": lesson.key,
            "link": links.write(lesson, visit.preferences) + visit.guide.link_ending,
            "notes": templates.notes(visit),
            "entry": f"{lesson.key} {lesson.history_entry}",
            # A tour's scene must not call a kept table back onto the projector.
            "keepsake": None if visit.guide.is_staged else copy.deepcopy(lesson.keepsake),
            "tick": lesson.tick_after,
            "working": lesson.job is not None,
            "failed": False,
        }


@cache
def _frame(wanted: preferences.Preferences) -> dict[str, str]:
    """What the page needs to know of the preferences, and what it may have to say on its own."""
    with preferences.using(wanted):
        words = "starting", "disconnected", "disconnected_unkept", "failure"
        return {
            **wanted._asdict(),
            "dir": str(say("language.direction")),
            "style": theme.css_variables(),
            **{name: plain(say(f"lab.{name}")) for name in words},
        }

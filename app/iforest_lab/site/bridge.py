"""In the browser's worker, in place of a server. Requests and answers are JSON."""

import json
import pickle
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from iforest_lab.compute import sweeps
from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui import links, templates
from iforest_lab.ui.answers import to_json
from iforest_lab.ui.lectern import Lectern
from iforest_lab.ui.shell import Shell
from iforest_lab.ui.visit import Visit

# The build leaves these beside this file.
TEMPLATES, STORED = Path(__file__).with_name("templates"), Path(__file__).with_name("stored.pickle")


def start(query: str) -> Bridge:
    templates.keep_compiled_in(str(TEMPLATES))
    opening_links, sweeps.store.pickled = pickle.loads(STORED.read_bytes())
    return Bridge(query, opening_links)


class Bridge:
    """The page may be ahead, with answers that were drawn when the site was built.

    It then has the requests replayed, and asks for `draw`.
    """

    def __init__(self, query: str, opening_links: dict[str, str]) -> None:
        self._visit = Visit(CURRICULUM, dict(parse_qsl(query.removeprefix("?"))))
        self._lectern = Lectern(self._visit)
        self._shell = Shell(self._visit, lectern=self._lectern)
        self._opening_links = opening_links
        self._seen: set[str] = set()

    def replay(self, request: str) -> None:
        self._carry_out(json.loads(request))

    async def answer(self, text: str) -> str:
        """Or else `{"opening": key}`, since the page can show that sooner than it is drawn."""
        request = {"lesson": None} | json.loads(text)
        self._seen.add(self._visit.lesson.key)
        if request["action"] == "visit" and request["arguments"][0] not in self._seen:
            self._carry_out(request)
            if self._is_opening and self._visit.preferences.mode != "embed":  # with its way back
                return to_json({"opening": self._visit.lesson.key})
            request |= {"action": "draw"}
        if request["action"] == "draw" and self._is_opening:
            await self._finish_opening()
        return to_json(await self._shell.answer(request))

    @property
    def _is_opening(self) -> bool:
        visit = self._visit
        link = links.write(visit.lesson) + visit.guide.link_ending
        return link == self._opening_links[visit.lesson.key] and not visit.notices

    def _carry_out(self, request: dict[str, Any]) -> None:
        self._seen.add(self._visit.lesson.key)
        self._lectern.handle(request["action"], *request["arguments"])

    async def _finish_opening(self) -> None:
        """The picture on the page is finished, and must not give way to one that is not.

        A sweep has its stored results. All that it may have left to do is to measure times.
        """
        while (job := self._visit.lesson.job) and not (
            job.started and isinstance(job, sweeps.Sweep)
        ):
            await self._shell.work()

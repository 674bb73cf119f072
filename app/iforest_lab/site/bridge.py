"""In the browser's worker, in place of a server. Requests and answers are JSON."""

import json
from urllib.parse import parse_qsl

from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui.answers import to_json
from iforest_lab.ui.shell import Shell
from iforest_lab.ui.visit import Visit


class Bridge:
    def __init__(self, query: str) -> None:
        self._shell = Shell(Visit(CURRICULUM, dict(parse_qsl(query.removeprefix("?")))))

    def first(self) -> str:
        return to_json(self._shell.draw())

    async def answer(self, request: str) -> str:
        return to_json(await self._shell.answer(json.loads(request)))

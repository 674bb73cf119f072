"""In the browser's worker, in place of a server: passes changes between the page and the lab."""

import asyncio
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

import panel as pn
from bokeh.document import Document

from iforest_lab import bokeh_internals
from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui.page import whole_page
from iforest_lab.ui.shell import Shell
from iforest_lab.ui.visit import Visit


class Bridge:
    """Both ways, a message is one of Bokeh's patches as JSON."""

    def __init__(self, query: str, post: Callable[[str], object]) -> None:
        self._document, self._post = Document(), post
        self._changes: list[Any] = []
        visit = Visit(CURRICULUM, dict(parse_qsl(query.removeprefix("?"))))
        self._shell = Shell(visit, whole_page(CURRICULUM))
        self._shell.page.server_doc(self._document, location=False)
        pn.state.curdoc = self._document
        self.first = bokeh_internals.document_json(self._document)
        self._document.on_change(self._changed)

    def receive(self, patch: str) -> None:
        bokeh_internals.apply_patch(self._document, patch, sender=self)

    def _changed(self, event: Any) -> None:
        if bokeh_internals.is_for_browser(event, sender=self):
            if not self._changes:  # All the changes of one answer travel together.
                asyncio.get_event_loop().call_soon(self._send)
            self._changes.append(event)

    def _send(self) -> None:
        patch, self._changes = bokeh_internals.patch_json(self._document, self._changes), []
        self._post(patch)

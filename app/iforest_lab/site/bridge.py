"""In the browser's worker, in place of a server: passes changes between the page and the lab."""

import asyncio
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

import panel as pn
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import DocumentPatchedEvent

from iforest_lab.shell import Shell


class Bridge:
    """Both ways, a message is one of Bokeh's patches as JSON."""

    def __init__(self, query: str, post: Callable[[str], object]) -> None:
        self._document, self._post = Document(), post
        self._changes: list[DocumentPatchedEvent] = []
        self._shell = Shell(dict(parse_qsl(query.removeprefix("?"))))
        self._shell.__panel__().server_doc(self._document, location=False)
        pn.state.curdoc = self._document
        self.first = json.dumps(self._document.to_json(deferred=False))
        self._document.on_change(self._changed)

    def receive(self, patch: str) -> None:
        self._document.apply_json_patch(json.loads(patch), setter=self)  # type: ignore[arg-type]

    def _changed(self, event: Any) -> None:
        if isinstance(event, DocumentPatchedEvent) and event.setter is not self:  # type: ignore[comparison-overlap]
            if not self._changes:  # All the changes of one answer travel together.
                asyncio.get_event_loop().call_soon(self._send)
            self._changes.append(event)

    def _send(self) -> None:
        models = self._document.models
        serializer = Serializer(references=models.synced_references, deferred=False)
        patch = json.dumps({"events": serializer.encode(self._changes)})
        models.flush_synced(lambda model: not serializer.has_ref(model))
        self._changes = []
        self._post(patch)

"""All that the Python code assumes of Panel and Bokeh beyond their public interface.

Each assumption has a test in tests/iforest_lab/test_bokeh_internals.py, so look there first after
an upgrade. The browser's counterpart is `static/page/bokeh_internals.js`.
"""

import json
from collections.abc import Sequence
from typing import Any

import panel as pn
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import DocumentPatchedEvent

# The files that a page needs if no server supplies them, by their paths in the installed packages.
SCRIPTS = (
    "panel/dist/bundled/reactiveesm/es-module-shims@^1.10.0/dist/es-module-shims.min.js",
    "bokeh/server/static/js/bokeh.min.js",
    "bokeh/server/static/js/bokeh-widgets.min.js",
    "panel/dist/panel.min.js",
)
STYLES = (
    "panel/dist/css/loading.css",
    "panel/dist/bundled/theme/default.css",
    "panel/dist/bundled/theme/native.css",
)


class JsonList(list[Any]):
    """Strings or finite numbers, sent as they are. Bokeh would encode a list item by item."""


Serializer.register(JsonList, lambda values, _: values)


def tornado_application(server: Any) -> Any:
    """The application behind a Bokeh server, which routes its requests."""
    return server._tornado


def notebook_extension_is_loaded() -> bool:
    """Whether `panel.extension` has been called."""
    return bool(pn.extension._loaded)


def document_json(document: Document) -> str:
    """The whole document, for a browser that has no server to ask."""
    return json.dumps(document.to_json(deferred=False))


def apply_patch(document: Document, patch: str, sender: Any) -> None:
    """Make the changes that the browser has sent."""
    document.apply_json_patch(json.loads(patch), setter=sender)


def is_for_browser(event: Any, sender: object) -> bool:
    """Whether a change is one that the browser must hear of, and did not itself send."""
    return isinstance(event, DocumentPatchedEvent) and event.setter is not sender


def patch_json(document: Document, events: Sequence[Any]) -> str:
    """These changes as one patch. A model that the browser has already goes by its id alone."""
    serializer = Serializer(references=document.models.synced_references, deferred=False)
    patch = json.dumps({"events": serializer.encode(events)})
    document.models.flush_synced(lambda model: not serializer.has_ref(model))
    return patch

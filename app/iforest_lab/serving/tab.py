"""The lab on a table that is already in Python."""

import contextlib
import sys
import threading
import webbrowser
from concurrent.futures import Future
from functools import cache
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from iforest_lab.findings.case import Case
from iforest_lab.lessons.explain.tokens import link_to_case
from iforest_lab.messages import say
from iforest_lab.serving import server


class ServedTable(NamedTuple):
    """Where the table can be seen, for as long as Python runs."""

    url: str

    def _repr_html_(self) -> str:
        html = '<a href="{0}" target="_blank">{1}</a><iframe src="{0}" title="{1}" style="{2}">'
        style = "width: 100%; height: 760px; border: 0"
        return Markup(html + "</iframe>").format(self.url, say("lab.name"), style)


def serve_case(
    case: Case, fields: dict[str, str], port: int | None, open_browser: bool
) -> ServedTable:
    """Open the explain lesson on it. Only a script waits here, and not a notebook or a prompt."""
    link = urlencode(fields | link_to_case(case))
    shown = ServedTable(f"{_address(port)}?{link}")
    if "ipykernel" in sys.modules:
        return shown
    server.announce(shown.url)
    if open_browser:
        webbrowser.open(shown.url)
    if not hasattr(sys, "ps1"):
        with contextlib.suppress(KeyboardInterrupt):
            threading.Event().wait()
    return shown


@cache
def _address(port: int | None) -> str:
    """One server for all calls, on its own thread so that a busy notebook does not stall it."""
    started: Future[str] = Future()
    arguments = server.Address(server.free_port(port)), started.set_result
    threading.Thread(target=server.run, args=arguments, daemon=True).start()
    return started.result(timeout=60)

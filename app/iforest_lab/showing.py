"""The lab on a table that is already in Python."""

import contextlib
import sys
import threading
import webbrowser
from concurrent.futures import Future
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from iforest.steps import finish
from iforest_lab import server
from iforest_lab.tables import shelf
from iforest_lab.tables.frames import source_of
from iforest_lab.tables.table import read_table
from iforest_lab.text import say


class Shown(NamedTuple):
    """Where the table can be seen, for as long as Python runs."""

    url: str

    def _repr_html_(self) -> str:
        html = '<a href="{0}" target="_blank">{1}</a><iframe src="{0}" title="{1}" style="{2}">'
        style = "width: 100%; height: 760px; border: 0"
        return Markup(html + "</iframe>").format(self.url, say("lab.name"), style)


def show(table: Any, model: Any, port: int | None, open_browser: bool) -> Shown:
    """See `iforest_lab.show`."""
    read = finish(read_table(source_of(table, model)))
    read.require_scored()
    shown = Shown(f"{_address(port)}?{urlencode(shelf.put(read))}")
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
    arguments = server.free_port(port), started.set_result
    threading.Thread(target=server.run, args=arguments, daemon=True).start()
    return started.result(timeout=60)

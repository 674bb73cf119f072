"""Serving the lab: to this machine only, unless it is opened to a class."""

import asyncio
import contextlib
import ctypes
import gc
import platform
import socket
import threading
import webbrowser
from collections.abc import Callable
from importlib.resources import as_file
from typing import Any

import panel as pn
from bokeh.server.urls import per_app_patterns
from panel.io.server import WSHandler, get_server
from tornado.websocket import WebSocketClosedError

import iforest_assets
from iforest_lab import classroom, links, preferences
from iforest_lab.lessons import LESSONS
from iforest_lab.shell import Shell
from iforest_lab.stock import STOCK
from iforest_lab.templates import fixed
from iforest_lab.text import RefusalError, say

THIS_MACHINE, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 5006


class _PromptSocket(WSHandler):
    """An answer is several small frames. By default all but the first would wait 40 ms."""

    def open(self, *args: Any, **kwargs: Any) -> Any:
        self.set_nodelay(True)
        return super().open(*args, **kwargs)  # type: ignore[no-untyped-call]


def serve(port: int | None, open_browser: bool, link: str, class_host: str | None = None) -> None:
    """Serve until interrupted. With a `class_host`, listen there and invite the class."""

    def started(address: str) -> None:
        announce(address + link)
        gc.freeze()  # or each full collection would go through all that has been imported
        if class_host:  # With a class connected, it would still stall them for a second.
            gc.set_threshold(20_000, 10, 200)
        if open_browser:  # A text-mode browser would block until it quits, and the server with it.
            threading.Thread(target=webbrowser.open, args=[address + link], daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        run(free_port(port, class_host or THIS_MACHINE), started, class_host)


def announce(url: str) -> None:
    print(f"Isolation Forest Lab is at {url} (Ctrl+C stops it)", flush=True)


def run(port: int, started: Callable[[str], object], class_host: str | None = None) -> None:
    """Serve for ever, calling `started` with the address once it answers."""
    asyncio.run(_run(port, started, class_host))


async def _run(port: int, started: Callable[[str], object], class_host: str | None) -> None:
    host = class_host or THIS_MACHINE
    hosts = classroom.own_addresses() if host == EVERY_NETWORK else [host]
    invitation = None

    def visit() -> Any:
        """Everything that one tab sees. Nothing in it is shared with another."""
        query = {k: v[-1].decode(errors="replace") for k, v in pn.state.session_args.items()}
        with preferences.using(links.read_preferences(query)[0]):
            if invitation and len(server.get_sessions("/")) >= classroom.MAX_VISITORS:
                return pn.pane.HTML(f"<h1>{say('lab.full')}</h1>")
            template = pn.Template(str(fixed("document.html")))
        template.add_panel("lab", Shell(query, invitation))
        return template

    asyncio.get_running_loop().set_exception_handler(_report)
    per_app_patterns[0] = ("/ws", _PromptSocket)
    with as_file(iforest_assets.ROOT / "static") as static:
        server = get_server(
            {"/": visit},
            address=host,
            port=port,
            websocket_origin=[f"{name}:{port}" for name in [*hosts, "localhost"]],
            static_dirs={"assets": str(static)},
            location=False,  # the page keeps its own link
        )
        STOCK.add(LESSONS[0])
        server.start()
        started(f"http://{THIS_MACHINE if host == EVERY_NETWORK else host}:{port}/")
        if class_host:
            first, *others = (f"http://{name}:{port}/" for name in hosts)
            invitation = classroom.open_up(first, [url for url in others if "//127." not in url])
        await asyncio.gather(STOCK.keep_up(), _tidy(server))


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A tab that is closed while an answer is on its way is no error."""
    if not isinstance(context.get("exception"), WebSocketClosedError):
        loop.default_exception_handler(context)


async def _tidy(server: Any) -> None:
    """What visitors leave behind is held in cycles, and then by glibc, until asked for."""
    most = 0
    while True:
        await asyncio.sleep(5)
        visitors = len(server.get_sessions("/"))
        if 2 * visitors < most:
            gc.collect()
            if platform.libc_ver()[0] == "glibc":
                ctypes.CDLL(None).malloc_trim(0)
            most = 0
        most = max(most, visitors)


def free_port(asked: int | None, host: str = THIS_MACHINE) -> int:
    """The port that was asked for, or else the usual one, or else any."""
    try:
        with socket.create_server((host, USUAL_PORT if asked is None else asked)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        if asked is None:
            return free_port(0, host)
        key = "command.port" if asked else "command.host"
        raise RefusalError(key, port=asked, host=host) from error

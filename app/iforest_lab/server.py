"""Serving the lab, to this machine only."""

import asyncio
import contextlib
import socket
import threading
import webbrowser
from collections.abc import Callable
from importlib.resources import as_file
from typing import Any

import panel as pn
from bokeh.server.urls import per_app_patterns
from panel.io.server import WSHandler, get_server

import iforest_assets
from iforest_lab.shell import Shell
from iforest_lab.templates import document
from iforest_lab.text import RefusalError

ADDRESS = "127.0.0.1"
USUAL_PORT = 5006


class _PromptSocket(WSHandler):
    """An answer is several small frames. By default all but the first would wait 40 ms."""

    def open(self, *args: Any, **kwargs: Any) -> Any:
        self.set_nodelay(True)
        return super().open(*args, **kwargs)  # type: ignore[no-untyped-call]


def serve(port: int | None = None, open_browser: bool = True, link: str = "") -> None:
    """Serve until interrupted."""

    def started(address: str) -> None:
        announce(address + link)
        if open_browser:  # A text-mode browser would block until it quits, and the server with it.
            threading.Thread(target=webbrowser.open, args=[address + link], daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        run(free_port(port), started)


def announce(url: str) -> None:
    print(f"Isolation Forest Lab is at {url} (Ctrl+C stops it)", flush=True)


def run(port: int, started: Callable[[str], object]) -> None:
    """Serve for ever, calling `started` with the address once it answers."""
    asyncio.run(_run(port, started))


async def _run(port: int, started: Callable[[str], object]) -> None:
    per_app_patterns[0] = ("/ws", _PromptSocket)
    with as_file(iforest_assets.ROOT / "static") as static:
        get_server(
            {"/": _visit},
            address=ADDRESS,
            port=port,
            websocket_origin=[f"{ADDRESS}:{port}", f"localhost:{port}"],
            static_dirs={"assets": str(static)},
            location=False,  # the page keeps its own link
        ).start()
        started(f"http://{ADDRESS}:{port}/")
        await asyncio.Event().wait()


def _visit() -> pn.Template:
    """Everything that one tab sees. Nothing in it is shared with another."""
    query = {
        key: values[-1].decode(errors="replace") for key, values in pn.state.session_args.items()
    }
    template = pn.Template(document())
    template.add_panel("lab", Shell(query))
    return template


def free_port(asked: int | None) -> int:
    """The port that was asked for, or else the usual one, or else any."""
    try:
        with socket.create_server((ADDRESS, USUAL_PORT if asked is None else asked)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        if asked is None:
            return free_port(0)
        raise RefusalError("command.port", port=asked) from error

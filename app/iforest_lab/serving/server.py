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
from typing import Any, NamedTuple

import panel as pn
from panel.io.server import get_server
from tornado.websocket import WebSocketClosedError

import iforest_assets
from iforest_lab.bokeh_internals import tornado_application
from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import RefusalError, preferences, say
from iforest_lab.room.state import Room
from iforest_lab.serving import classroom, lecturer, phones
from iforest_lab.serving.hosts import refuse_other_hosts
from iforest_lab.tables.limits import USUAL_LIMITS
from iforest_lab.ui import links, templates
from iforest_lab.ui.lectern import Lectern
from iforest_lab.ui.page import whole_page
from iforest_lab.ui.prebuilt import PrebuiltPlots
from iforest_lab.ui.shell import Shell
from iforest_lab.ui.visit import Visit

THIS_MACHINE, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 5006


class Address(NamedTuple):
    """Where the server listens, and the names under which it answers."""

    port: int | None = None
    class_host: str | None = None  # Listen there, and invite a class.
    other_names: tuple[str, ...] = ()
    invited: str | None = None  # the name that the class is given, in place of the likeliest

    @property
    def host(self) -> str:
        return self.class_host or THIS_MACHINE


def serve(address: Address, open_browser: bool, link: str) -> None:
    """Serve until interrupted."""

    def started(url: str) -> None:
        announce(url + link)
        gc.freeze()  # or each full collection would go through all that has been imported
        if address.class_host:  # With a class connected, it would still stall them for a second.
            gc.set_threshold(20_000, 10, 200)
            lecturer.hand_over(url, link, open_browser)
        elif (
            open_browser
        ):  # A text-mode browser would block until it quits, and the server with it.
            threading.Thread(target=webbrowser.open, args=[url + link], daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        run(address._replace(port=free_port(address.port, address.host)), started)


def announce(url: str) -> None:
    print(f"Isolation Forest Lab is at {url} (Ctrl+C stops it)", flush=True)


def run(address: Address, started: Callable[[str], object]) -> None:
    """Serve for ever on a port that is free, calling `started` with the URL once it answers."""
    asyncio.run(_run(address, started))


async def _run(address: Address, started: Callable[[str], object]) -> None:
    host, port = address.host, address.port or USUAL_PORT
    hosts = classroom.own_addresses() if host == EVERY_NETWORK else [host]
    limits = classroom.UPLOAD_LIMITS if address.class_host else USUAL_LIMITS
    prebuilt, invitation = PrebuiltPlots(CURRICULUM), None
    room = Room()

    def new_tab() -> Any:
        """Everything that one tab sees. Nothing in it is shared with another."""
        query = {k: v[-1].decode(errors="replace") for k, v in pn.state.session_args.items()}
        role = lecturer.role_of(pn.state.cookies) if address.class_host else "alone"
        with preferences.using(links.read_preferences(query)[0]):
            if role == "student" and len(server.get_sessions("/")) >= classroom.MAX_VISITORS:
                return pn.pane.HTML(f"<h1>{say('lab.full')}</h1>")
            template = pn.Template(templates.render("document.html"))
        visit = Visit(CURRICULUM, query, limits)
        lectern = Lectern(visit, role, room)
        shell = Shell(visit, whole_page(CURRICULUM), prebuilt, invitation, lectern)
        template.add_panel("lab", shell.page)
        return template

    asyncio.get_running_loop().set_exception_handler(_report)
    with as_file(iforest_assets.ROOT / "static") as static:
        server = get_server(
            {"/": new_tab},
            address=host,
            port=port,
            # A page may always open a socket to its own host. A proxy can make the two differ.
            websocket_origin=list(address.other_names),
            # An answer is several small frames, and all but the first would wait 40 ms.
            websocket_nodelay=True,
            static_dirs={"assets": str(static)},
            location=False,  # the page keeps its own link
        )
        refuse_other_hosts(tornado_application(server), [*hosts, *address.other_names])
        if address.class_host:
            phones.open_room(tornado_application(server), room, address.other_names)
        for key in CURRICULUM.keys[0], CURRICULUM.implied:  # The first has no plots to warm up.
            prebuilt.add(key)
        server.start()
        started(f"http://{THIS_MACHINE if host == EVERY_NETWORK else host}:{port}/")
        if address.class_host:
            names = classroom.host_order(hosts, port, address.invited)
            first, *others = (f"http://{name}/" for name in names)
            invitation = classroom.invite(first, [url for url in others if "//127." not in url])
        await asyncio.gather(prebuilt.keep_up(), _free_memory(server))


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A tab that is closed while an answer is on its way is no error."""
    if not isinstance(context.get("exception"), WebSocketClosedError):
        loop.default_exception_handler(context)


async def _free_memory(server: Any) -> None:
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

"""Serving the lab: to this machine only, unless it is opened to a class."""

import asyncio
import contextlib
import ctypes
import gc
import logging
import platform
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from typing import Any, NamedTuple

from tornado.web import Application, RequestHandler

from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import RefusalError
from iforest_lab.room.state import Room
from iforest_lab.serving import assets, classroom, lecturer, phones
from iforest_lab.serving.hosts import refuse_other_hosts
from iforest_lab.serving.visitors import LabPage, LabSocket, Visitors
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
        # A click lets go of Python's lock many times, and would wait 5 ms for long work each time.
        sys.setswitchinterval(0.0003)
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
    visitors = Visitors(Room() if address.class_host else None)
    routes: list[Any] = [
        ("/", LabPage, {"visitors": visitors}),
        ("/ws", LabSocket, {"visitors": visitors, "proxy_names": address.other_names}),
    ]
    application = Application(
        [*routes, *assets.routes()], compress_response=True, log_function=_no_log
    )
    refuse_other_hosts(application, [*hosts, *address.other_names])
    if visitors.room:
        phones.open_room(application, visitors.room, address.other_names)
    assets.scripts(compressed=True)
    for key in CURRICULUM.keys[0], CURRICULUM.implied:
        Shell(Visit(CURRICULUM, {"lesson": key})).draw()
    application.listen(port, host)
    started(f"http://{THIS_MACHINE if host == EVERY_NETWORK else host}:{port}/")
    if address.class_host:
        names = classroom.host_order(hosts, port, address.invited)
        first, *others = (f"http://{name}/" for name in names)
        visitors.invitation = classroom.invite(
            first, [url for url in others if "//127." not in url]
        )
    try:
        await asyncio.gather(_warm_up(visitors), _free_memory(visitors))
    finally:
        logging.disable()  # The requests that Ctrl+C cuts short are no errors.


def _no_log(_: RequestHandler) -> None:
    """The terminal may be on the projector, and a link may hold someone's points."""


async def _warm_up(visitors: Visitors) -> None:
    """While nobody is waiting, do the work that each lesson opens with. Its results are shared."""
    for key in CURRICULUM.keys:
        await visitors.quiet()
        shell = Shell(Visit(CURRICULUM, {"lesson": key}))
        while shell.visit.lesson.job:
            await shell.work()
            await visitors.quiet()
        shell.draw()


async def _free_memory(visitors: Visitors) -> None:
    """What visitors leave behind is held in cycles, and then by glibc, until asked for."""
    most = 0
    while True:
        await asyncio.sleep(5)
        if 2 * len(visitors.seated) < most:
            gc.collect()
            if platform.libc_ver()[0] == "glibc":
                ctypes.CDLL(None).malloc_trim(0)
            most = 0
        most = max(most, len(visitors.seated))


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

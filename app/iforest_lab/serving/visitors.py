"""The lab's page and its socket. Nothing that one tab sees is shared with another."""

import asyncio
import json
import re
import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup
from tornado.web import RequestHandler

from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import preferences
from iforest_lab.room.state import Room
from iforest_lab.serving import classroom, lecturer
from iforest_lab.serving.sockets import Socket
from iforest_lab.tables.limits import USUAL_LIMITS
from iforest_lab.ui import links, templates
from iforest_lab.ui.answers import to_json
from iforest_lab.ui.invitation import Invitation
from iforest_lab.ui.lectern import Lectern, Role
from iforest_lab.ui.shell import Shell
from iforest_lab.ui.visit import Visit

_MOST_UNCLAIMED = 150
_QUIET_SECONDS = 2


@dataclass
class Visitors:
    """A tab holds a seat for as long as its socket is open, and no longer."""

    room: Room | None  # with a class
    invitation: Invitation | None = None
    seated: set[LabSocket] = field(default_factory=set)
    # By ticket: those whose page has been drawn, until their socket opens.
    unclaimed: dict[str, Shell] = field(default_factory=dict)
    last_heard: float = field(default_factory=time.monotonic)

    async def quiet(self) -> None:
        """Wait until nobody has asked for anything for a while."""
        while (left := self.last_heard + _QUIET_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(left)

    def role_of(self, handler: RequestHandler) -> Role:
        return lecturer.role_of(handler.request.cookies) if self.room else "alone"

    def has_seat_for(self, handler: RequestHandler) -> bool:
        return self.role_of(handler) != "student" or len(self.seated) < classroom.MAX_VISITORS

    def new_shell(self, handler: RequestHandler) -> Shell:
        self.last_heard = time.monotonic()
        limits = classroom.UPLOAD_LIMITS if self.room else USUAL_LIMITS
        visit = Visit(CURRICULUM, _query(handler), limits)
        return Shell(visit, self.invitation, Lectern(visit, self.role_of(handler), self.room))

    def keep(self, shell: Shell) -> str:
        """Gives its ticket. A socket that comes too late gets a new shell, from the same link."""
        ticket = secrets.token_hex(16)
        self.unclaimed[ticket] = shell
        if len(self.unclaimed) > _MOST_UNCLAIMED:
            del self.unclaimed[next(iter(self.unclaimed))]
        return ticket


def _query(handler: RequestHandler) -> dict[str, str]:
    fields = handler.request.query_arguments.items()
    return {name: values[-1].decode(errors="replace") for name, values in fields}


class LabPage(RequestHandler):
    def initialize(self, visitors: Visitors) -> None:
        self._visitors = visitors

    async def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        with preferences.using(links.read_preferences(_query(self))[0]):
            if self._visitors.has_seat_for(self):
                self.write(await self._document(self._visitors.new_shell(self)))
            else:
                self.set_status(503)
                self.write(templates.render("full.html"))

    async def _document(self, shell: Shell) -> str:
        await shell.begin_work()
        first = shell.draw()
        return templates.render(
            "document.html",
            # These are all that could end a script element early, or keep it from ending.
            first=Markup(re.sub("<(?=/script|!--)", r"\\u003c", to_json(first), flags=re.I)),
            has_plots=bool(first["plots"]["kinds"]),
            ticket=self._visitors.keep(shell),
        )


class LabSocket(Socket):
    def initialize(self, visitors: Visitors, proxy_names: Collection[str]) -> None:
        self._visitors, self.proxy_names = visitors, proxy_names
        self._shell: Shell | None = None

    @property
    def ping_interval(self) -> float:
        """The reply may have to wait for a piece of an upload, on weak Wi-Fi."""
        return 90

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        """The ticket comes as a second protocol, so that the query is the link's alone."""
        self._ticket = subprotocols[-1] if subprotocols else ""
        return next(iter(subprotocols), None)

    def get_compression_options(self) -> dict[str, Any]:
        return {"compression_level": 6, "mem_level": 5}

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        shell = self._visitors.unclaimed.pop(self._ticket, None)
        if self._visitors.has_seat_for(self):
            self._shell = shell or self._visitors.new_shell(self)
            self._visitors.seated.add(self)
        else:
            self.close()  # The page then reloads, and is told why.

    async def on_message(self, message: str | bytes) -> None:
        self._visitors.last_heard = time.monotonic()
        if self._shell:
            self.send(to_json(await self._shell.answer(json.loads(message))))

    def on_close(self) -> None:
        self._visitors.seated.discard(self)
        self._shell = None

"""The room's page and its socket. A phone takes no seat in the lab until it opens the pictures."""

import asyncio
import json
import re
import secrets
from collections.abc import Collection
from typing import Any
from urllib.parse import urlencode

from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher, Rule
from tornado.web import Application, RequestHandler

from iforest_assets import palette
from iforest_lab.messages import preferences
from iforest_lab.room import screens
from iforest_lab.room.state import Room
from iforest_lab.serving import lecturer
from iforest_lab.serving.sockets import Socket
from iforest_lab.ui import links, templates

MAX_PHONES = 600
_BATCH_SECONDS = 0.1  # Changes within this time go out together.
_DEVICE_COOKIE, _DEVICE = "iforest-device", re.compile(r"[0-9a-f]{32}")


def open_room(application: Application, room: Room, proxy_names: Collection[str]) -> None:
    """Call this after `refuse_other_hosts`, whose rule must come first."""
    shared = {"hub": _Hub(room), "proxy_names": proxy_names}
    rules = [
        Rule(_ClassAddress(room), _ToTheRoom),
        ("/lecturer", lecturer.Entrance),
        ("/room", _PhonePage),
        ("/room/phone", _PhoneSocket, shared),
        ("/room/projector", _ProjectorSocket, shared),
    ]
    application.add_handlers(".*", rules)  # type: ignore[arg-type]


class _Hub:
    """The open sockets, which it tells when the room has changed."""

    def __init__(self, room: Room) -> None:
        self.room, self._loop = room, asyncio.get_running_loop()
        self.phones: set[_PhoneSocket] = set()
        self.projectors: set[_ProjectorSocket] = set()
        self._due: set[bool] = set()
        room.on_change = lambda for_phones: self._loop.call_soon_threadsafe(self._note, for_phones)

    def _note(self, for_phones: bool) -> None:
        if for_phones not in self._due:
            self._due.add(for_phones)
            self._loop.call_later(_BATCH_SECONDS, self._tell, for_phones)

    def _tell(self, for_phones: bool) -> None:
        self._due.remove(for_phones)
        for socket in list(self.phones if for_phones else self.projectors):
            socket.show()


class _ClassAddress(Matcher):
    """The address in the QR code leads to the room, once there is a lecturer."""

    def __init__(self, room: Room) -> None:
        self._room = room

    def match(self, request: HTTPServerRequest) -> dict[str, object] | None:
        is_bare = request.path == "/" and request.query_arguments.keys() <= {"lang"}
        is_led = bool(self._room.scenes) and not lecturer.is_lecturer(request.cookies)
        return {} if is_bare and is_led else None


def _preferences(handler: RequestHandler) -> preferences.Preferences:
    given = {name: handler.get_query_argument(name, "") for name in ("lang", "theme")}
    return links.read_preferences(given)[0]


class _ToTheRoom(RequestHandler):
    def get(self) -> None:
        self.redirect(f"room?{urlencode(_preferences(self).link_fields())}".removesuffix("?"))


class _PhonePage(RequestHandler):
    def get(self) -> None:
        device = self.get_cookie(_DEVICE_COOKIE) or ""
        if not _DEVICE.fullmatch(device):
            device = secrets.token_hex(16)
            self.set_cookie(_DEVICE_COOKIE, device, httponly=True, samesite="Lax")
        self.set_header("Cache-Control", "no-store")
        wanted = _preferences(self)
        # Unless its link names a theme, the page follows the phone's.
        dark = "" if self.get_query_argument("theme", "") else palette.css_variables("dark")
        with preferences.using(wanted):
            self.finish(templates.render("room/phone.html", device=device, dark=dark))


class _RoomSocket(Socket):
    def initialize(self, hub: _Hub, proxy_names: Collection[str]) -> None:
        self.hub, self.proxy_names = hub, proxy_names

    @property
    def max_message_size(self) -> int:
        return 1000

    def show(self) -> None:
        raise NotImplementedError


class _ProjectorSocket(_RoomSocket):
    """It only tells the lecturer's page when to ask for a new drawing."""

    def open(self, *_: str, **__: str) -> None:
        if lecturer.is_lecturer(self.request.cookies):
            self.hub.projectors.add(self)
            self.show()
        else:
            self.close()

    def show(self) -> None:
        self.send("changed")

    def on_message(self, message: str | bytes) -> None:
        pass

    def on_close(self) -> None:
        self.hub.projectors.discard(self)


class _PhoneSocket(_RoomSocket):
    """A phone says hello, votes and cuts. Each message is answered with its whole screen."""

    _device = ""
    _shown: object = None

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self._wanted = _preferences(self)

    def on_message(self, message: str | bytes) -> None:
        try:
            request: Any = json.loads(message)
        except ValueError:
            request = None
        hub = self.hub
        match request:
            case ["hello", str(device)] if not self._device and _DEVICE.fullmatch(device):
                if len(hub.phones) >= MAX_PHONES:
                    return self.close()
                self._device = device
                hub.phones.add(self)
                hub.room.join(device)
            case ["vote", str(key), str(option)] if self._device:
                hub.room.vote(self._device, key, option)
            case ["cut", int(press)] if self._device:
                hub.room.cut(self._device, press)
            case _:
                return self.close()
        self.show(answers=request[0])
        for other in hub.phones:  # The same device may have another tab.
            if other._device == self._device and other is not self:
                other.show()
        return None

    def show(self, answers: str | None = None) -> None:
        with preferences.using(self._wanted):
            screen = screens.phone(self.hub.room, self._device)
        if answers or screen != self._shown:
            self._shown = screen
            self.send(json.dumps(screen | {"answers": answers}))

    def on_close(self) -> None:
        if self in self.hub.phones:
            self.hub.phones.remove(self)
            self.hub.room.leave(self._device)

"""What the lab's sockets and the room's have in common."""

from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from tornado.websocket import WebSocketClosedError, WebSocketHandler


class Socket(WebSocketHandler):
    proxy_names: Collection[str]

    @property
    def ping_interval(self) -> float:
        """So that a device which has vanished stops being counted as present."""
        return 20

    def check_origin(self, origin: str) -> bool:
        """A page may open a socket to its own host. A proxy can make the two differ."""
        return super().check_origin(origin) or urlsplit(origin).netloc in self.proxy_names

    def send(self, message: str) -> None:
        """A tab that is closed while a message is on its way is no error."""
        with suppress(WebSocketClosedError):
            sending = self.write_message(message)
            sending.add_done_callback(lambda sent: sent.cancelled() or sent.exception())

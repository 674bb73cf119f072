"""Answering under the lab's own names only.

A web site can point its name at 127.0.0.1. The browser then takes the lab for a part of that site,
and lets the site's scripts talk to it. Such a request still carries the site's name as its `Host`.
"""

import ipaddress
from collections.abc import Collection

from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher, Rule
from tornado.web import Application, RequestHandler

from iforest_lab.messages import plain, say


def refuse_other_hosts(application: Application, names: Collection[str]) -> None:
    """On every path, sockets included. Loopback names and these may come with any port."""
    application.add_handlers(".*", [Rule(_OtherHost(names), _Refusal)])


def is_loopback(name: str) -> bool:
    """Whether a name leads to this machine whatever a name server says."""
    try:
        return ipaddress.ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


class _OtherHost(Matcher):
    def __init__(self, names: Collection[str]) -> None:
        self._names = {name.partition(":")[0].removesuffix(".") for name in names}

    def match(self, request: HTTPServerRequest) -> dict[str, object] | None:
        name = request.host_name.removesuffix(".")
        return None if is_loopback(name) or name in self._names else {}


class _Refusal(RequestHandler):
    def prepare(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(plain(say("command.other_host", name=self.request.host_name)))

"""The lecturer's own link. It trades its secret for a cookie, so no page's address ever has it."""

import hmac
import secrets
import threading
import webbrowser
from collections.abc import Mapping
from http.cookies import Morsel
from urllib.parse import parse_qsl, urlencode

from tornado.web import RequestHandler

from iforest_lab.messages import plain, say
from iforest_lab.ui.lectern import Role

_SECRET = secrets.token_urlsafe(18)  # It lasts until the lab stops.
# Cookies ignore the port, so two labs on one machine need two names.
_COOKIE = f"iforest-lecturer-{secrets.token_hex(4)}"


def hand_over(url: str, link: str, open_browser: bool) -> None:
    """The link is printed only if it cannot be opened, since the terminal may be on the screen."""
    address = f"{url}lecturer?key={_SECRET}{link.replace('?', '&', 1)}"

    def open_or_print() -> None:
        if not (open_browser and webbrowser.open(address)):
            print(f"Your own link, which controls the room (do not show it): {address}", flush=True)

    if open_browser:  # A text-mode browser would block until it quits, and the server with it.
        threading.Thread(target=open_or_print, daemon=True).start()
    else:
        open_or_print()


def role_of(cookies: Mapping[str, Morsel[str]]) -> Role:
    return "lecturer" if is_lecturer(cookies) else "student"


def is_lecturer(cookies: Mapping[str, Morsel[str]]) -> bool:
    return _COOKIE in cookies and _is_secret(cookies[_COOKIE].value)


def _is_secret(text: str) -> bool:
    return hmac.compare_digest(text.encode(errors="replace"), _SECRET.encode())


class Entrance(RequestHandler):
    def get(self) -> None:
        fields = dict(parse_qsl(self.request.query))
        self.set_header("Cache-Control", "no-store")
        if _is_secret(fields.pop("key", "")):
            self.set_cookie(_COOKIE, _SECRET, httponly=True, samesite="Lax")
            self.redirect(f"./?{urlencode(fields)}" if fields else "./")
        else:
            self.set_status(403)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.finish(plain(say("room.old_link")))

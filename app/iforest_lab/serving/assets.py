"""The scripts, styles and fonts."""

import gzip
from functools import cache
from typing import Any

from tornado.web import RequestHandler, StaticFileHandler

import iforest_assets
from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui import page


def routes() -> list[Any]:
    return [
        (r"/assets/(lab\.js|bokeh\.js)", _Script),
        (r"/assets/(.*)", StaticFileHandler, {"path": str(iforest_assets.ROOT / "static")}),
    ]


@cache
def scripts(compressed: bool) -> dict[str, bytes]:
    """Compressing them for each visitor would cost more than all the rest of a visit."""
    plain = page.scripts(CURRICULUM)
    return {name: gzip.compress(plain[name]) for name in plain} if compressed else plain


class _Script(RequestHandler):
    def get(self, name: str) -> None:
        compressed = "gzip" in self.request.headers.get("Accept-Encoding", "")
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        if compressed:
            self.set_header("Content-Encoding", "gzip")
        self.write(scripts(compressed)[name])

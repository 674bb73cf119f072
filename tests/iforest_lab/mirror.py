"""A server on loopback that stands in for the host of the downloads."""

import hashlib
import io
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np

from iforest.datasets import blob
from iforest_lab import sets


def small_set():
    X, y = blob(768)
    file = io.BytesIO()
    np.savez(file, X=np.tile(X, 4), y=y.astype(int))
    return file.getvalue()


CONTENT = small_set()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.code)
        if self.server.announced:
            self.send_header("Content-Length", str(self.server.announced))
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@contextmanager
def mirror():
    """A server whose `entry` is Pima's, but for a small made-up file that it serves."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.code, server.content = 0, 200, CONTENT
        server.announced = None  # the length that it claims, if any
        server.entry = replace(
            sets.SETS["pima"],
            url=f"http://127.0.0.1:{server.server_port}/pima.npz",
            sha256=hashlib.sha256(CONTENT).hexdigest(),
            size=len(CONTENT),
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

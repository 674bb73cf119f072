"""A lab that is open to a class on loopback, and visitors and phones that need no browser."""

import asyncio
import json
import re
import secrets
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from html import unescape
from typing import NamedTuple

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

CLASS = "--classroom", "--host", "127.0.0.1", "--port", "0"


def run(coroutine):
    """`asyncio.run` on another thread, since Playwright may have this one's event loop."""
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, coroutine).result()


class Classroom(NamedTuple):
    address: str
    own_link: str


@contextmanager
def classroom(**popen):
    command = sys.executable, "-m", "iforest_lab", "serve", "--no-browser", *CLASS
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **popen) as process:
        try:
            found = (re.search(r"(http://\S+/)lecturer\?\S+", line) for line in process.stdout)
            link = next(filter(None, found))
            yield Classroom(link[1], link[0])
        finally:
            process.terminate()


class Visitor:
    """It speaks as static/page/ways_in.js does."""

    async def join(self, address, query=""):
        await self.load(address, query)
        return await self.connect()

    async def load(self, address, query=""):
        self.url = f"{address.replace('http', 'ws')}ws?{query}"
        page = await AsyncHTTPClient().fetch(f"{address}?{query}", request_timeout=120)
        self.first = json.loads(re.search(rb'json">(.*?)</script>', page.body)[1])
        self.ticket = re.search(r'page, "(\w+)"', page.body.decode())[1]
        self.is_working = self.first["working"]
        return self

    async def connect(self):
        self.socket = await websocket_connect(
            self.url, subprotocols=["iforest-lab", self.ticket], compression_options={}
        )
        self.socket.protocol.set_nodelay(True)  # as a browser does
        return self

    async def ask(self, action, *arguments):
        request = {"action": action, "arguments": arguments, "lesson": None}
        await self.socket.write_message(json.dumps(request))
        answer = json.loads(await self.socket.read_message())
        self.is_working = answer.get("working", self.is_working)
        return answer

    async def leave(self):
        self.socket.close()
        while await self.socket.read_message() is not None:
            pass


class Phone:
    """It speaks as static/room/phone.js does."""

    async def join(self, address):
        self.socket = await websocket_connect(f"{address.replace('http', 'ws')}room/phone")
        self.socket.protocol.set_nodelay(True)  # as a browser does
        await self.send("hello", secrets.token_hex(16))
        return self

    async def send(self, *message):
        await self.socket.write_message(json.dumps(message))
        while (await self.read())["answers"] != message[0]:
            pass

    async def read(self):
        self.screen = json.loads(await self.socket.read_message())
        return self.screen

    @property
    def buttons(self):
        """What each would send."""
        found = re.findall(r"data-send='(.*?)'", self.screen["html"])
        return [json.loads(unescape(message)) for message in found]

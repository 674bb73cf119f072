"""A visitor to release 0.1.0, which spoke Bokeh's protocol."""

import json
import random
import re

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect


class OldVisitor:
    async def join(self, address, query):
        page = await AsyncHTTPClient().fetch(f"{address}?{query}", request_timeout=120)
        token = re.search(r'"token":"([^"]+)"', page.body.decode())[1]
        url = f"{address.replace('http', 'ws')}ws"
        self.socket, self.number = await websocket_connect(url, subprotocols=["bokeh", token]), 0
        self.socket.protocol.set_nodelay(True)  # as a browser does
        await self.read("ACK")
        await self.send("PULL-DOC-REQ", {})
        self.page = re.search(r'ReactiveESM", ?"id": ?"([^"]+)"', await self.read('"roots"'))[1]
        await self.raise_event("document_ready")
        self.is_working = True  # Asking for work does no harm if there is none.
        return self

    async def send(self, kind, content):
        for frame in {"msgid": str(random.random()), "msgtype": kind}, {}, content:
            await self.socket.write_message(json.dumps(frame))

    async def read(self, sign):
        while True:
            frame = await self.socket.read_message()
            if frame is None or '"ERROR"' in str(frame)[:200]:
                raise ConnectionError(frame)
            if isinstance(frame, str) and sign in frame:
                return frame

    async def raise_event(self, name, **values):
        event = {
            "type": "event",
            "name": name,
            "values": {"type": "map", "entries": [*values.items()]},
        }
        message = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        await self.send("PATCH-DOC", {"events": [message]})

    async def ask(self, action, *arguments):
        self.number += 1
        request = {"action": action, "arguments": arguments, "lesson": None, "number": self.number}
        data = {"type": "map", "entries": list(request.items())}
        await self.raise_event("data_event", model={"id": self.page}, data=data)
        answer = await self.read('"answered"')
        self.is_working = bool(re.search(r'"working", ?true', answer))

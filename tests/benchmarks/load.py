"""A class on loopback: python -m tests.benchmarks.load

100 visitors each click once a second for 30 seconds while one more keeps a heavy job running.
They speak the page's protocol without a browser, so a time is the server's answer, not a repaint.
The server's memory is read from /proc, so this needs Linux.
"""

import asyncio
import json
import random
import re
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

import numpy as np
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

VISITORS, SECONDS = 100, 30
CLICKS = {
    "lesson=cuts": [["cut_once"], ["cut_once"], ["new_tree"], ["pick_middle"], ["step_back"]],
    "lesson=algorithm": [["advance", 1]],
    "lesson=score": [["advance", 1]],
}


class Visitor:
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
        return await self.read('"answered"')


async def student(visitor, clicks, waits):
    start, clicks = time.perf_counter() + random.random(), cycle(clicks)
    for second in range(SECONDS):
        await asyncio.sleep(start + second - time.perf_counter())
        await visitor.ask(*next(clicks))
        waits.append(time.perf_counter() - start - second)


async def heavy(visitor):
    """Thirteen forests of up to 4,096 rows, over and over."""
    stop, jobs = time.perf_counter() + SECONDS, 0
    while time.perf_counter() < stop:
        answer = await visitor.ask("next_seed")
        while re.search(r'"working", ?true', answer):
            answer = await visitor.ask("work")
        jobs += 1
    return jobs


async def lesson(address, megabytes):
    queries = [list(CLICKS)[i % len(CLICKS)] for i in range(VISITORS)]
    visitors = [await Visitor().join(address, query) for query in queries]
    busy, waits = await Visitor().join(address, "lesson=subsample&scene=all"), []
    students = (
        student(v, CLICKS[query], waits) for v, query in zip(visitors, queries, strict=True)
    )
    jobs, *_ = await asyncio.gather(heavy(busy), *students)
    median, p95 = 1000 * np.percentile(waits, [50, 95])
    print(f"{len(waits)} clicks beside {jobs} heavy jobs: median {median:.0f} ms, p95 {p95:.0f} ms")
    print(f"memory at the peak: {megabytes('VmHWM')} MB")
    for visitor in *visitors, busy:
        visitor.socket.close()
    await asyncio.sleep(50)
    print(f"memory 50 s after they left: {megabytes('VmRSS')} MB")


def main():
    command = [sys.executable, "-m", "iforest_lab", "serve", "--no-browser", "--port", "0"]
    command += ["--classroom", "--host", "127.0.0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:

        def megabytes(field):
            status = Path(f"/proc/{server.pid}/status").read_text()
            return int(re.search(rf"{field}:\s*(\d+)", status)[1]) // 1000

        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            print(f"memory at the start: {megabytes('VmRSS')} MB")
            asyncio.run(lesson(address, megabytes))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()

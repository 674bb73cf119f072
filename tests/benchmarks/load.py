"""A class on loopback, in this release and in 0.1.0: python -m tests.benchmarks.load [RUNS]

100 visitors join within 10 seconds, and 50 more follow. For 15 seconds, two of them keep heavy
jobs running, one uploads a table again and again, and the others click once a second. They speak
the page's protocol without a browser, so a time is the server's answer, not a repaint. The server's
processor time and memory are read from /proc, so this needs Linux.
"""

import asyncio
import base64
import os
import random
import re
import sys
import time
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
from tornado.httpclient import AsyncHTTPClient

from tests.benchmarks.baseline import old_and_new_servers
from tests.benchmarks.old_visitor import OldVisitor
from tests.classroom import CLASS, Visitor

VISITORS, SECONDS = 150, 15
CLICKS = {
    "lesson=cuts&seed=0": [
        ["cut_once"], ["cut_once"], ["new_tree"], ["pick_middle"], ["step_back"]
    ],
    "lesson=algorithm&seed=0": [["advance", 1]],
    "lesson=score&seed=0": [["advance", 1]],
}  # fmt: skip
PIECE_BYTES = 3 << 17  # as in static/page/files.js
HEAVY = "lesson=subsample&scene=all", "lesson=family&seed=0"


def processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def join_late(kind, address, query, delay):
    """The visitor, and the time until they have all that a picture needs."""
    await asyncio.sleep(delay)
    start = time.perf_counter()
    visitor = await kind().join(address, query)
    for script in ("lab.js", "bokeh.js") * (kind is Visitor):
        options = {"decompress_response": False, "headers": {"Accept-Encoding": "gzip"}}
        await AsyncHTTPClient().fetch(f"{address}assets/{script}", **options)
    return visitor, time.perf_counter() - start


async def hurried(visitor, clicks):
    """Ten clicks with no pause, to find the rate at which the server is saturated."""
    for click in islice(cycle(clicks), 10):
        await visitor.ask(*click)


async def student(visitor, clicks, seconds):
    """A wait counts from when the click was due, so that a slow server cannot thin the clicks."""
    start, clicks, waits = time.perf_counter() + random.random(), cycle(clicks), []
    for second in range(seconds):
        await asyncio.sleep(start + second - time.perf_counter())
        await visitor.ask(*next(clicks))
        waits.append(time.perf_counter() - start - second)
    return waits


async def finish(visitor, stop):
    while visitor.is_working and time.perf_counter() < stop:
        await visitor.ask("work")


async def heavy(visitor, stop):
    while time.perf_counter() < stop:
        await visitor.ask("next_seed")
        await finish(visitor, stop)


async def uploader(visitor, stop):
    """The largest table that a class may send: 200,000 cells."""
    rows = np.random.default_rng(0).normal(size=(19_000, 10))
    table = "\n".join([",".join("abcdefghij"), *(",".join(map("{:.4f}".format, r)) for r in rows)])
    for origin in map(str, count()):
        if time.perf_counter() > stop:
            return
        await visitor.ask("begin_upload", "table.csv", len(table), "table", origin)
        for start in range(0, len(table), PIECE_BYTES):
            piece = base64.b64encode(table[start : start + PIECE_BYTES].encode()).decode()
            await visitor.ask("add_to_upload", origin, start, piece)
        await finish(visitor, stop)


async def lecture(kind, address, pid):
    AsyncHTTPClient.configure(None, max_clients=VISITORS)
    # The three busy ones have seats too.
    queries = [query for query, _ in zip(cycle(CLICKS), range(VISITORS - 3))]
    before = processor_seconds(pid)
    joining = (join_late(kind, address, query, i / 10) for i, query in enumerate(queries[:100]))
    visitors, joins = map(list, zip(*await asyncio.gather(*joining), strict=True))
    join_cost = (processor_seconds(pid) - before) / 100

    before = processor_seconds(pid)
    await asyncio.gather(*(hurried(v, CLICKS[q]) for v, q in zip(visitors, queries, strict=False)))
    click_cost = (processor_seconds(pid) - before) / 1000

    visitors += [await kind().join(address, query) for query in queries[100:]]
    busy = [await kind().join(address, query) for query in (*HEAVY, "lesson=explain")]
    stop = time.perf_counter() + SECONDS
    work = [heavy(visitor, stop) for visitor in busy[:2]]
    if kind is Visitor:  # 0.1.0 is spared this.
        work.append(uploader(busy[2], stop))
    students = (student(v, CLICKS[q], SECONDS) for v, q in zip(visitors, queries, strict=True))
    waits, _ = await asyncio.gather(asyncio.gather(*students), asyncio.gather(*work))
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
    seconds = join_cost, max(joins), click_cost, *np.percentile(waits, [50, 95])
    return [*(1000 * np.array(seconds)), int(peak) / 1000]


def main(runs="1"):
    print(
        "| Release | A join's CPU, ms | Slowest join, ms | A click's CPU, ms | Wait, median", end=""
    )
    print(" | Wait, p95 | Peak MB |\n|---|---|---|---|---|---|---|")
    for release, address, pid in old_and_new_servers(*CLASS, runs=int(runs)):
        figures = asyncio.run(lecture(Visitor if release == "now" else OldVisitor, address, pid))
        print(f"| {release} | {' | '.join(f'{figure:,.1f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

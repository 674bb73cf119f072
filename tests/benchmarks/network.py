"""Weak Wi-Fi, in this release and in 0.1.0: python -m tests.benchmarks.network

Chromium reaches the server through a relay that counts the bytes, and that delays them as a link of
5 Mbit/s with a round trip of 20 ms would.
"""

import asyncio
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks.baseline import old_and_new_servers
from tests.benchmarks.stopwatch import STOPWATCH
from tests.browser.driver import SCREEN, Tab, launch

BYTES_A_SECOND, ONE_WAY_SECONDS = 5e6 / 8, 0.01
# Each lesson's link, a step through its finished work, and a refit.
CLICKS = {
    "cuts&data=faithful&point=100": (["cut_once"], ["next_seed"]),
    "forest&trees=380": (["advance", 1], ["next_seed"]),
    "score&n=1024": (["advance", 1], ["next_seed"]),
    "algorithm&seed=0": (["advance", 1], ["next_seed"]),
    "subsample&seed=0": (["advance", 1], ["next_seed"]),
    "family&seed=0": (["advance", 1], ["next_seed"]),
    "streams&step=100": (["advance", 1], ["next_seed"]),
    "explain&seed=0": (["advance", 1], ["next_seed"]),
}


class Relay:
    """All connections share one link. `received` counts the bytes that come from the server."""

    def __init__(self, address):
        self.received, self._free_at = 0, 0
        self._server_port, port = urlsplit(address).port, Future()
        threading.Thread(target=asyncio.run, args=[self._serve(port)], daemon=True).start()
        self.address = f"http://127.0.0.1:{port.result()}/"

    async def _serve(self, port):
        server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        port.set_result(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    async def _connect(self, from_browser, to_browser):
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._server_port)
            await asyncio.gather(
                self._up(from_browser, to_server), self._down(from_server, to_browser)
            )

    async def _up(self, reader, writer):
        later = asyncio.get_running_loop().call_later
        while piece := await reader.read(1 << 16):
            later(ONE_WAY_SECONDS, writer.write, piece)
        later(2 * ONE_WAY_SECONDS, writer.close)

    async def _down(self, reader, writer):
        loop = asyncio.get_running_loop()
        while piece := await reader.read(4096):
            self.received += len(piece)
            self._free_at = max(self._free_at, loop.time()) + len(piece) / BYTES_A_SECOND
            loop.call_at(self._free_at + ONE_WAY_SECONDS, writer.write, piece)
            await asyncio.sleep(self._free_at - loop.time() - ONE_WAY_SECONDS)


class AnyRelease(Tab):
    def ready(self):
        self.page.locator('.lab[aria-busy="false"]').wait_for(timeout=120_000)
        return self

    def finished(self):
        self.page.locator('.lab[aria-busy="false"][data-working="false"]').wait_for(timeout=120_000)
        return self


def first_picture(browser, relay, query):
    """Seconds until the first frame with a mark on a plot, or with the dots of `start`."""
    page = browser.new_page(viewport=SCREEN)  # a new context, so nothing is cached
    page.add_init_script(STOPWATCH)
    page.goto(f"{relay.address}?{query}", wait_until="commit")
    paint = 'performance.getEntriesByName("first-contentful-paint")[0]?.startTime'
    milliseconds = page.wait_for_function(
        "watch.first" if query else paint, polling=200
    ).json_value()
    page.wait_for_load_state()
    page.close()
    return milliseconds / 1000


def kilobytes(tab, relay, request):
    before = relay.received
    tab.ask(*request).finished()
    return (relay.received - before) / 1000


def measure(browser, relay, release):
    rows = {}
    for query in ["lesson=cuts", "lesson=explain"] + [""] * (release == "now"):
        seconds = [first_picture(browser, relay, query) for _ in range(3)]
        rows[f"First picture of `{query[7:] or 'start'}`, s"] = f"{np.median(seconds):.2f}"
    tab = AnyRelease(browser.new_page(viewport=SCREEN), relay.address)
    for link, (step, refit) in CLICKS.items():
        tab.open(f"lesson={link}").finished().page.wait_for_load_state("networkidle")
        most = (max(kilobytes(tab, relay, one) for _ in range(3)) for one in (step, refit))
        rows[f"Largest step and refit of `{link.split('&')[0]}`, kB"] = "{:.1f} and {:.1f}".format(
            *most
        )
    tab.open("lesson=streams&step=0").finished().ask("play", wait=False)
    before = relay.received
    time.sleep(8)
    rows["`streams` playing, Mbit/s"] = f"{(relay.received - before) / 1e6:.2f}"
    tab.page.close()
    return rows


def main():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        servers = old_and_new_servers("--port", "0")
        found = {name: measure(browser, Relay(address), name) for name, address, _ in servers}
    print(f"| | {' | '.join(found)} |\n|---|{'---|' * len(found)}")
    for row in found["now"]:
        print(f"| {row} | {' | '.join(rows.get(row, '') for rows in found.values())} |")


if __name__ == "__main__":
    main()

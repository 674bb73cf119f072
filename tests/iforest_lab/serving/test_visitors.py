"""Seats, tickets and stopping, on a real server."""

import signal
import subprocess
import sys
from urllib.parse import quote

import pytest
from tornado.httpclient import AsyncHTTPClient, HTTPClientError

from iforest_lab.serving.classroom import MAX_VISITORS
from tests.classroom import CLASS, Visitor, classroom, run
from tests.iforest_lab.visits import words

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address():
    with classroom() as room:
        yield room.address


def test_only_open_tabs_hold_seats(address):
    async def come_and_go():
        early = await Visitor().load(address)
        seated = [await Visitor().join(address) for _ in range(MAX_VISITORS)]
        for _ in range(60):
            with pytest.raises(HTTPClientError, match="503"):
                await Visitor().join(address)
        assert await (await early.connect()).socket.read_message() is None
        for visitor in seated[:50]:
            await visitor.leave()
        seated[:50] = [await Visitor().join(address) for _ in range(50)]
        assert "pick=3" in (await seated[0].ask("choose", 3))["link"]
        for visitor in seated:
            await visitor.leave()

    run(come_and_go())


def test_a_socket_carries_on_from_its_page_or_else_from_the_same_link(address):
    async def cut_twice():
        visitor = await Visitor().join(address, "lesson=cuts&cut=1")
        with_ticket = await visitor.ask("cut_once")
        await visitor.leave()
        await visitor.connect()  # The ticket has been used.
        without = await visitor.ask("cut_once")
        await visitor.leave()
        return with_ticket, without

    with_ticket, without = run(cut_twice())
    assert (with_ticket["whole"], without["whole"]) == (False, True)
    assert with_ticket["link"] == without["link"]
    assert "Cut 2 fell" in words(*without["html"])


def test_a_column_s_name_cannot_end_the_first_answer(address):
    name = "</ScRiPt><!--<script>"
    query = f"lesson=cuts&x_name={quote(name)}&own=0_0~9_9~1_1~2_3~4_8&data=own"
    visitor = run(Visitor().load(address, query))
    assert name in [changed.get("axis_label") for _, changed in visitor.first["plots"]["changes"]]


def test_the_scripts_are_compressed_and_not_sent_twice(address):
    async def fetch(**headers):
        url, headers = f"{address}assets/bokeh.js", {"Accept-Encoding": "gzip", **headers}
        options = {"decompress_response": False, "raise_error": False}
        return await AsyncHTTPClient().fetch(url, headers=headers, **options)

    first = run(fetch())
    assert first.headers["Content-Encoding"] == "gzip"
    assert run(fetch(**{"If-None-Match": first.headers["Etag"]})).code == 304


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such signal for one process.")
def test_ctrl_c_ends_a_busy_server_in_silence():
    async def interrupt(server, address):
        visitors = [await Visitor().join(address, f"lesson=family&seed={i}") for i in range(4)]
        for visitor in visitors:
            await visitor.socket.write_message('{"action":"work","arguments":[],"lesson":null}')
        await visitors[0].socket.read_message()
        server.send_signal(signal.SIGINT)
        return server.communicate(timeout=60)[1]

    command = sys.executable, "-m", "iforest_lab", "serve", "--no-browser", *CLASS
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    # A shell starts its background commands deaf to the signal.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, **pipes) as server:
        address = server.stdout.readline().split()[5]
        assert run(interrupt(server, address)) == ""
    assert server.returncode == 0

"""The server answers under its own names only. All of it on loopback, by setting the header."""

import http.client
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from iforest_lab.cli import main
from tests.browser.driver import serving

pytestmark = pytest.mark.slow

SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


@pytest.fixture(scope="module")
def port():
    names = "--allow-host", "Lab.example.org", "--allow-host", "proxy.example:8443"
    with serving("--port", "0", *names, stderr=subprocess.DEVNULL) as address:
        yield urlsplit(address).port


def answer(port, path, host, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", path, headers={"Host": host, **headers})
        response = connection.getresponse()
        return response.status, response.read() if response.status == 403 else b""
    finally:
        connection.close()


def statuses(port, host):
    """Of the page, the socket, a file of the lab's and a file of Bokeh's."""
    paths = "/", "/ws", "/assets/icon.svg", "/assets/bokeh.js"
    headers = {"/ws": SOCKET | {"Origin": f"http://{host}"}}
    return [answer(port, path, host, **headers.get(path, {}))[0] for path in paths]


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1:{}", "localhost:{}", "localhost:9999", "LOCALHOST", "localhost.:80", "[::1]:8080",
     "127.0.0.2:81", "lab.localhost:1", "lab.example.org", "proxy.example:8443"],
)  # fmt: skip
def test_loopback_names_on_any_port_and_the_added_names_are_served(port, host):
    assert statuses(port, host.format(port)) == [200, 101, 200, 200]


@pytest.mark.parametrize(
    "host",
    ["other.example:{}", "localhost.other.example", "127.0.0.1.other.example:{}", "notlocalhost",
     "www.lab.example.org", "0.0.0.0:{}", "192.0.2.7:{}"],
)  # fmt: skip
def test_any_other_name_is_refused_on_pages_and_sockets(port, host):
    assert statuses(port, host.format(port)) == [403] * 4


def test_the_refusal_says_what_to_do(port):
    assert b"--allow-host other.example." in answer(port, "/", "other.example")[1]


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("https://lab.example.org", 101),
        ("https://proxy.example:8443", 101),
        ("http://x.example", 403),
    ],
)
def test_behind_a_proxy_that_rewrites_the_host_only_its_pages_get_a_socket(port, origin, status):
    assert answer(port, "/ws", f"127.0.0.1:{port}", **SOCKET, Origin=origin)[0] == status


# The class's addresses are made up, and "every network" is narrowed to loopback.
CLASSROOM = """
from iforest_lab import cli
from iforest_lab.serving import classroom, server
classroom.own_addresses, server.EVERY_NETWORK = lambda: ["192.0.2.7", "192.0.2.8"], "127.0.0.1"
cli.main()
"""


def test_a_classroom_answers_under_each_of_the_machine_s_addresses():
    command = sys.executable, "-c", CLASSROOM
    with serving("--classroom", "--port", "0", command=command, stderr=subprocess.DEVNULL) as url:
        port = urlsplit(url).port
        for host in "192.0.2.7", "192.0.2.8", "localhost":
            assert statuses(port, f"{host}:{port}") == [200, 101, 200, 200]
        assert statuses(port, f"192.0.2.9:{port}") == [403] * 4


@pytest.mark.parametrize("name", ["*", "https://lab.example.org", ""])
def test_only_a_plain_name_can_be_added(name, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--allow-host", name])
    assert "expected a name such as" in capsys.readouterr().err

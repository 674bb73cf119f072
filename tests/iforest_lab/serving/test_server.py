import socket
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from iforest_lab.serving import server
from tests.browser.driver import serving

pytestmark = pytest.mark.slow


def test_it_listens_on_127_0_0_1_only():
    with serving() as address:
        assert b"Isolation Forest Lab" in build_opener(ProxyHandler({})).open(address).read()
        with pytest.raises(OSError, match=r"refused|timed out"):
            socket.create_connection(("127.0.0.2", urlsplit(address).port), timeout=2)


def test_a_busy_port_that_was_asked_for_gets_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "iforest_lab", "serve", "--port", port]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert f"port {port} is in use" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_usual_port_gives_way_to_a_free_one(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(server, "USUAL_PORT", taken.getsockname()[1])
        assert server.free_port(None) not in (0, server.USUAL_PORT)

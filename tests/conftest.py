import os
import urllib.request
from urllib.parse import urlsplit

import pytest
from hypothesis import settings

# The tests run side by side, a core each.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

# These go through many seeds, scenes or sheets in nearly every test.
SLOW = (
    *("/lessons/", "/findings/", "/homework/", "/room/", "compatibility/"),
    *("tours.py", "test_exercises.py", "test_recorder.py", "test_catalogue.py"),
)


def pytest_collection_modifyitems(items):
    for item in items:
        if any(part in item.nodeid.partition("::")[0] for part in SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True, scope="session")
def no_downloads_but_from_loopback():
    def urlopen(url, real=urllib.request.urlopen, **options):
        if urlsplit(url).hostname not in (None, "127.0.0.1"):
            pytest.fail(f"a test tried to download {url}")
        return real(url, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(urllib.request, "urlopen", urlopen)
        yield

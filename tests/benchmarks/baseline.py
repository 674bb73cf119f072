"""Release 0.1.0, checked out beside this one so that both are measured in the same run."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

COMMIT = "ce88c6c"
REPOSITORY = Path(__file__).parents[2]


def environment_of(checkout):
    """For a process that must import that checkout's packages. Start it with `python -P`."""
    folders = checkout, checkout / "app", checkout / "assets"
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}


@contextmanager
def releases():
    """The environment of each release, by its name in a table."""
    with tempfile.TemporaryDirectory() as folder:
        files = subprocess.check_output(["git", "archive", COMMIT], cwd=REPOSITORY)
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
        yield {"0.1.0": environment_of(Path(folder)), "now": environment_of(REPOSITORY)}


def old_and_new_servers(*options, runs=1):
    """The name, address and process id of a server of 0.1.0, and then of new ones in turn."""
    command = [sys.executable, "-P", "-m", "iforest_lab", "serve", "--no-browser", *options]
    pipes = {"stdout": subprocess.PIPE, "encoding": "utf-8"}
    with releases() as environments:
        for release in ["0.1.0"] * ("ONLY_NOW" not in os.environ) + ["now"] * runs:
            with subprocess.Popen(command, env=environments[release], **pipes) as server:
                try:
                    yield release, re.search(r"http://\S+", server.stdout.readline())[0], server.pid
                finally:
                    server.kill()

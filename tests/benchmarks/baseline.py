"""Release 0.1.0, checked out beside this one so that both are measured in the same run."""

import os
import subprocess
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

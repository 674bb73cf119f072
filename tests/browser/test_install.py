"""The lab as a newcomer gets it: installed, and run from somewhere else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import serving

pytestmark = pytest.mark.slow

PROJECT = Path(__file__).parents[2]


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, PROJECT)
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (shutil.which("git") and (PROJECT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    return f"git+{PROJECT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_runs_outside_the_checkout(source, new_tab, tmp_path):
    target = tmp_path / "installed"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, source(tmp_path))
    packages = {path.name for path in target.iterdir() if "." not in path.name} - {"bin"}
    assert packages == {"iforest", "iforest_lab", "iforest_assets"}

    # First on the path, so that the checkout's own install is not what runs.
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    with serving(
        command=[shutil.which("iforest-lab", path=target / "bin")], **elsewhere
    ) as address:
        tab = new_tab(address).open("data=faithful")
        tab.press("Cut once")
        expect(tab.status).to_contain_text("Cut 1 fell")
        tab.page.close()

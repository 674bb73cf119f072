"""The bundled sets, and downloading the others."""

import hashlib
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.io import savemat

from iforest_lab import paper, sets
from tests.iforest_lab.mirror import CONTENT, mirror
from tests.iforest_lab.visits import html, settle, status, visit

BUNDLED = {"shuttle": 3511, "satellite": 2036, "breastw": 239, "ionosphere": 126}


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("IFOREST_DATA", raising=False)
    with mirror() as server:
        monkeypatch.setitem(sets.SETS, "pima", server.entry)
        sets.load.cache_clear()
        yield server
    sets.load.cache_clear()


def download(lesson="benchmark"):
    lab = visit(
        f"lesson={lesson}&data=pima&seed=90210"
    )  # a seed whose results no other test shares
    lab.handle("download")
    return settle(lab)


@pytest.mark.parametrize(("name", "anomalies"), [*BUNDLED.items(), ("mulcross", 26214)])
def test_a_set_that_needs_no_download_is_as_the_paper_describes(name, anomalies):
    X, is_anomaly = sets.load(name)
    assert (*X.shape, is_anomaly.sum()) == (
        sets.SETS[name].rows,
        sets.SETS[name].columns,
        anomalies,
    )
    assert not X.flags.writeable


def test_the_command_prints_the_table_and_fails_for_a_missing_set(server, capsys):
    assert paper.main(["ionosphere", "--rivals"]) == 0
    assert "| Ionosphere | 0.85 | 0.8" in capsys.readouterr().out
    assert paper.main(["pima"]) == 1
    assert "IFOREST_DATA" in capsys.readouterr().err
    assert server.requests == 0


@pytest.mark.parametrize("compressed", [False, True])
def test_matlab_files_are_read_as_scipy_wrote_them(compressed, tmp_path, monkeypatch):
    X, y = np.random.RandomState(0).rand(3, 7), np.uint8([[1], [0], [1]])
    savemat(tmp_path / "pima.mat", {"X": X, "y": y}, do_compression=compressed)
    sha256 = hashlib.sha256((tmp_path / "pima.mat").read_bytes()).hexdigest()
    monkeypatch.setitem(sets.SETS, "pima", replace(sets.SETS["pima"], sha256=sha256))
    monkeypatch.setenv("IFOREST_DATA", str(tmp_path))
    np.testing.assert_equal(sets.load.__wrapped__("pima"), (X, [True, False, True]))


@pytest.mark.parametrize("lesson", ["benchmark", "settings", "noise"])
def test_a_set_is_fetched_only_when_asked_for_and_only_once(server, lesson):
    lab = visit(f"lesson={lesson}&data=pima&ran=pima&fetch=1")
    assert ("has not been downloaded" in status(lab), server.requests) == (True, 0)
    assert "AUC" in status(download(lesson))
    download(lesson)
    assert server.requests == 1


def test_a_download_shows_progress_and_holds_up_no_other_set(server):
    lab = visit("lesson=benchmark&data=pima")
    lab.handle("download")
    assert ("Downloading…" in html(lab), "is being downloaded" in status(lab)) == (True, True)
    lab.handle("choose", "breastw")
    while not lab.lesson.finished("breastw"):
        lab.handle("work")
    assert ("Breastw has" in status(lab), server.requests) == (True, 0)
    assert settle(lab).lesson.finished("pima")


@pytest.fixture
def two_sets(server, monkeypatch):
    """Arrhythmia, too, comes from the server."""
    url = server.entry.url.replace("pima", "second")
    monkeypatch.setitem(sets.SETS, "arrhythmia", replace(server.entry, title="Second", url=url))
    return server


@pytest.mark.parametrize("slices", range(4))
def test_a_second_download_leaves_the_first_and_both_are_run(two_sets, slices):
    lab = visit(f"lesson=benchmark&data=breastw&seed={90220 + slices}")
    lab.handle("choose_and_download", "pima")
    for _ in range(slices):
        lab.handle("work")
    for _ in "a double", "click":
        lab.handle("choose_and_download", "arrhythmia")
    settle(lab)
    assert all(map(lab.lesson.finished, ["breastw", "pima", "arrhythmia"]))
    assert two_sets.requests == 2


@pytest.mark.parametrize("lesson", ["settings", "noise"])
def test_a_download_outlasts_a_change_of_set(server, lesson):
    lab = visit(f"lesson={lesson}&data=pima")
    lab.handle("download")
    lab.handle("set", "data", "breastw")
    settle(lab)
    assert sets.is_here("pima")


def test_a_cancelled_download_stays_cancelled(server):
    lab = visit("lesson=benchmark&data=pima")
    lab.handle("download")
    lab.handle("cancel")
    assert "The download of Pima was cancelled" in status(lab)
    lab.handle("choose", "breastw")
    lab.handle("cancel", False)
    assert ("Breastw has" in status(settle(lab)), server.requests) == (True, 0)


def test_a_download_that_fails_in_the_background_says_so_in_its_row(server):
    server.code = 503
    lab = visit("lesson=benchmark&data=breastw")
    lab.handle("choose_and_download", "pima")
    lab.handle("choose", "breastw")
    assert html(settle(lab)).count("Failed: try again") == 1
    lab.handle("choose", "pima")
    assert "HTTP 503" in status(lab)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"content": CONTENT[:-1] + b"!"}, "wrong checksum"),
        ({"content": CONTENT[:100]}, "wrong checksum"),
        ({"content": CONTENT * 2}, "wrong checksum"),
        ({"content": CONTENT[:100], "announced": len(CONTENT)}, "broke off"),
        ({"code": 403}, "was refused (HTTP 403)"),
        ({"code": 404}, "no longer at its address (HTTP 404)"),
        ({"code": 429}, "(HTTP 429). Try again later"),
        ({"code": 500}, "(HTTP 500). Try again later"),
    ],
    ids=["changed", "short", "long", "broken", "403", "404", "429", "500"],
)
def test_a_bad_download_is_reported_and_not_kept_and_can_be_retried(server, tmp_path, fault, said):
    vars(server).update(fault)
    lab = download()
    assert said in status(lab)
    assert "cannot be reached" not in status(lab)
    assert not list(tmp_path.rglob("*.npz"))
    server.code, server.content = 200, CONTENT
    lab.handle("download")
    assert "AUC" in status(settle(lab))


@pytest.mark.parametrize("lacking", ["network", "sockets"])
def test_offline_the_lesson_says_so_and_carries_on(server, monkeypatch, lacking):
    if lacking == "network":
        server.shutdown()
        server.server_close()
    else:
        monkeypatch.setitem(sys.modules, "urllib.request", None)
    lab = download()
    assert "Pima could not be downloaded: its server cannot be reached" in status(lab)
    lab.handle("choose", "ionosphere")
    assert "The forest loses" in status(settle(lab))


def test_a_cache_that_cannot_be_written_is_reported(server, tmp_path):
    (tmp_path / "iforest-lab").write_text("a file in the folder's place")
    assert "could not be saved" in status(download())


def test_the_named_folder_is_used_but_not_a_damaged_file_in_it(server, tmp_path, monkeypatch):
    monkeypatch.setenv("IFOREST_DATA", str(tmp_path))
    (tmp_path / "pima.npz").write_bytes(b"damaged")
    assert "wrong checksum" in status(visit("lesson=benchmark&data=pima"))
    with pytest.raises(ValueError, match="no sound copy"):
        sets.load("pima")
    (tmp_path / "pima.npz").write_bytes(CONTENT)
    assert (sets.load("pima").X.shape, server.requests) == ((768, 8), 0)

"""The claims of the lessons on the family, over seeds."""

import hashlib
import os
from dataclasses import replace

import numpy as np
import pytest

from iforest import RandomCutForest, auc
from iforest.steps import finish
from iforest_lab.lessons import new_view
from iforest_lab.lessons.family.forests import METHODS, forest, picture, real_auc, real_rows
from iforest_lab.lessons.family.shapes import CROWDS, FRAME, PLACES
from iforest_lab.lessons.streams.series import load
from iforest_lab.lessons.streams.watching import Setup, watch
from iforest_lab.maps import pixel_centres
from iforest_lab.plots.cells import polygons
from iforest_lab.sets.catalogue import SERIES
from tests.lab.visits import settle, status, visit

SEEDS = range(6)


def at_places(method, shape):
    """The scores of A and of B, for each seed."""
    return np.transpose([forest(method, shape, s).anomaly_score(PLACES[shape]) for s in SEEDS])


def runs(data, features, injected=""):
    return [finish(watch(Setup(data, seed, features, 40, injected))) for seed in SEEDS]


@pytest.mark.parametrize(("shape", "crowds"), [("two_blobs", CROWDS), ("blob", [(0, 0)])])
def test_bands_and_ghosts_go_as_the_cuts_tilt(shape, crowds):
    a, b = (np.linalg.norm(np.subtract(crowds, place), axis=1).min() for place in PLACES[shape])
    assert a == pytest.approx(b, abs=0.02)
    standard, extended = (np.diff(at_places(m, shape), axis=0) for m in ("standard", "extended"))
    assert (standard > 0.04).all()
    assert (abs(extended) < standard).all()
    assert abs(extended.mean()) < standard.mean() / 3


@pytest.mark.parametrize("shape", ["wave", "ring", "clusters"])
def test_sciforest_finds_what_random_cuts_hardly_do(shape):
    a, b = at_places("sciforest", shape)
    assert (a > 0.62).all()
    assert (b < 0.58).all()
    for method in "standard", "extended":
        assert (at_places(method, shape)[0] < 0.6).all()


def test_newer_is_sometimes_worse_and_sometimes_better():
    def aucs(method, name):
        return np.array([finish(real_auc(method, name, seed)) for seed in SEEDS])

    def gains(method, name):
        return aucs(method, name) - aucs("standard", name)

    assert gains("random_cut", "breastw").max() < -0.2
    assert np.median(gains("sciforest", "satellite")) < -0.02
    assert all(gains(method, "ionosphere").min() > 0 for method in list(METHODS)[1:])
    assert aucs("standard", "shuttle").min() > 0.97


@pytest.mark.parametrize("seed", range(3))
def test_codisp_suits_rare_anomalies(seed):
    X, is_anomaly = real_rows("breastw", seed)
    rare = ~is_anomaly | (np.arange(len(X)) % 15 == seed)
    scores = RandomCutForest(50, 128, random_state=seed).fit(X[rare]).anomaly_score(X[rare])
    assert auc(is_anomaly[rare], scores) > 0.9


def test_an_interpolated_map_is_close_to_the_score_at_each_pixel():
    pixels = np.dstack(np.meshgrid(*pixel_centres(FRAME)))[::9, ::9].reshape(-1, 2)
    error = finish(picture("extended", "wave", 0)).map[::9, ::9].ravel()
    error = abs(error - forest("extended", "wave", 0).anomaly_score(pixels))
    assert error.mean() < 0.002
    assert error.max() < 0.025  # one band of colour


@pytest.mark.parametrize("method", METHODS)
def test_the_polygons_tile_the_plane_and_each_holds_its_own_leaf(method):
    for tree in forest(method, "ring", 0).trees[:5]:
        cells, area = polygons(tree, FRAME)[0], 0
        for leaf in np.flatnonzero(~tree.is_cut):
            if len(cells[leaf]):
                x, y = cells[leaf].T
                area += (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
                assert tree.leaves(cells[leaf].mean(axis=0)) == leaf
        assert area == pytest.approx(np.prod(np.subtract(FRAME.high, FRAME.low)))


def test_the_clicker_replays_each_method_in_turn():
    lab, seen = visit("lesson=family&method=standard"), set()
    for _ in range(50):
        lab.handle("advance", 1)
        seen.add((lab.lesson.method, lab.lesson.done))
    assert seen == {(method, done) for method in METHODS for done in (False, True)}


def test_a_flat_line_is_invisible_until_its_spread_is_a_column():
    outage = next(event for event in load("traffic").events if event.kind == "outage")
    assert not any(run.caught(outage, 240).any() for run in runs("traffic", "raw"))
    flat = slice(outage.start + 3, outage.stop)
    assert not any(run.alarms[:, flat].any() for run in runs("traffic", "shingles"))
    caught = np.array([run.caught(outage, 240) for run in runs("traffic", "spread")])
    assert (caught.sum(axis=1) >= 2).all()


def test_a_spike_is_caught_and_a_run_of_them_becomes_normal():
    assert all(run.caught(load("traffic").events[0], 240).all() for run in runs("traffic", "raw"))
    for run in runs("quiet", "raw", "~".join(f"spike{at}" for at in range(90, 130, 4))):
        assert (run.scores[1:, 126] < run.scores[1:, 90] / 2).all()


def test_a_drift_rings_until_it_is_learned_and_the_sliding_window_forgives_first():
    assert not any(run.refits for run in runs("quiet", "raw"))
    for run in runs("quiet", "raw", "drift84"):
        assert [refit.step for refit in run.refits] == [120]
        windowed, half_space, random_cut = run.alarms[:, 84:120].sum(axis=1)
        assert 0 < random_cut < min(windowed, half_space) / 2
        assert run.alarms[:, 120:].mean() < 0.1
    for run in runs("quiet", "spread", "drift84"):
        assert run.alarms[:, 88:120].mean() < 0.15


def test_an_injection_leaves_the_past_alone_and_does_not_stop_the_play():
    lab = visit("lesson=streams&data=quiet&step=100")
    before = lab.lesson.run.scores
    lab.handle("play")
    lab.handle("inject", "spike")
    assert "Scoring" in status(lab)
    assert settle(lab).lesson.running
    assert np.array_equal(lab.lesson.run.scores[:, :100], before[:, :100], equal_nan=True)
    assert "spike of day 13 was caught by 3" in status(lab)
    for _ in range(12):
        lab.handle("inject", "spike")
    assert [notice.key for notice in lab.notices] == ["streams.too_many"]


def test_the_windows_stay_jump_and_slide():
    assert visit("lesson=streams&step=130").lesson.memories == [(0, 40), (80, 120), (90, 130)]
    assert visit("lesson=streams&step=201").lesson.memories == [(160, 200)] * 2 + [(161, 201)]


@pytest.mark.parametrize(
    "link",
    [
        "family&x=-7.2&y=5.4&method=random_cut&tree=100&level=0&guess=a&seed=999999",
        "streams&step=0&window=80&features=shingles&seed=999999",
        "streams&step=240&window=16&features=spread&injected=outage239~drift0~spike0",
        "streams&data=nyc_taxi&step=7&features=spread",
    ],
)
def test_the_ends_of_every_setting_can_be_drawn_before_and_after_the_work(link):
    lab = visit("lesson=cuts")
    lab.handle("open", f"lesson={link}")
    view = new_view(lab.lesson.key)
    for _ in range(2):
        view.draw(lab.lesson)
        assert status(lab)
        lab.handle("cancel" if lab.lesson.key == "streams" and lab.lesson.is_real else "dismiss")
        settle(lab)
    assert lab.notices == []


@pytest.mark.parametrize(
    "text", ["spike", "spike240", "flood3", "spike1~", "spike1~" * 12 + "drift2"]
)
def test_bad_events_in_a_link_give_a_notice(text):
    lab = visit(f"lesson=streams&injected={text}")
    assert ([notice.key for notice in lab.notices], lab.lesson.injected) == (
        ["notice.bad_link"],
        "",
    )


def test_a_real_series_is_downloaded_only_on_request_and_judged_by_windows(tmp_path, monkeypatch):
    times = np.datetime64("2014-04-10 00:00:00") + np.arange(1000) * np.timedelta64(5, "m")
    values = np.random.RandomState(0).normal(50, 5, 1000) + 500 * (np.arange(1000) == 750)
    source = tmp_path / "series.csv"
    source.write_text("timestamp,value\n" + "".join(map("{},{}\n".format, times, values)))
    content = source.read_bytes()
    facts = {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content), "rows": 1000}
    entry = replace(SERIES["elb_requests"], url=source.as_uri(), **facts)
    monkeypatch.setitem(SERIES, "elb_requests", entry)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    lab = visit("lesson=streams&data=elb_requests&seed=4242")
    assert "not been downloaded" in status(lab)
    assert not (tmp_path / "cache").exists()
    lab.handle("download")
    assert "windows so far: 1." in status(settle(lab))
    assert lab.lesson.events[0][1:] == (685, 885)
    assert lab.lesson.caught[2] == 1


@pytest.mark.skipif(not os.environ.get("IFOREST_DATA"), reason="IFOREST_DATA is not set")
@pytest.mark.parametrize(("name", "windows"), [("elb_requests", 2), ("nyc_taxi", 5)])
def test_the_real_series_have_their_rows_and_a_window_that_is_hit(name, windows):
    lesson = visit(f"lesson=streams&data={name}").lesson
    assert (len(lesson.series.values), len(lesson.events)) == (SERIES[name].rows, windows)
    assert lesson.caught[2] >= 1
    assert lesson.run.false_alarms(lesson.step)[2] < lesson.step / 100

import hashlib
import os
from dataclasses import replace

import numpy as np
import pytest

from iforest.utils.progress import finish
from iforest_lab.lessons.streams.detectors import Setup, watch
from iforest_lab.lessons.streams.series import load
from iforest_lab.lessons.streams.tally import Tally
from iforest_lab.sets.catalogue import SERIES
from tests.iforest_lab.visits import settle, status, visit

SEEDS = range(6)


def runs(data, features, injected=""):
    return [finish(watch(Setup(data, seed, features, 40, injected))) for seed in SEEDS]


def catchers(features, number):
    """For each seed, which detectors catch an event of the eventful month."""
    setups = [Setup("traffic", seed, features, 40) for seed in SEEDS]
    tallies = [Tally(setup, finish(watch(setup))) for setup in setups]
    return np.array([tally.catchers(tally.trials[number], 240) for tally in tallies])


def test_a_flat_line_is_invisible_until_its_spread_is_a_column():
    outage = load("traffic").events[1]
    assert not catchers("raw", 1).any()
    flat = slice(outage.start + 3, outage.stop)
    assert not any(run.alarms[:, flat].any() for run in runs("traffic", "shingles"))
    assert (catchers("spread", 1).sum(axis=1) >= 2).all()


def test_a_spike_is_caught_and_a_run_of_them_becomes_normal():
    assert catchers("raw", 0).all()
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
    source.write_text(
        "timestamp,value\n" + "".join(map("{},{}\n".format, times, values, strict=True))
    )
    content = source.read_bytes()
    facts = {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content), "rows": 1000}
    entry = replace(SERIES["elb_requests"], url=source.as_uri(), **facts)
    monkeypatch.setitem(SERIES, "elb_requests", entry)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    lab = visit("lesson=streams&data=elb_requests&seed=4242")
    assert "not been downloaded" in status(lab)
    assert not (tmp_path / "cache").exists()
    lab.handle("download")
    lab.handle("cancel")
    assert status(lab).startswith("Cancelled.")
    lab.handle("cancel", False)
    assert "events so far: 1." in status(settle(lab))
    assert lab.lesson.events[0][1:] == (685, 885)
    assert lab.lesson.tally.caught(1000)[2] == 1


@pytest.mark.skipif(not os.environ.get("IFOREST_DATA"), reason="IFOREST_DATA is not set")
@pytest.mark.parametrize(("name", "windows"), [("elb_requests", 2), ("nyc_taxi", 5)])
def test_the_real_series_have_their_rows_and_a_window_that_is_hit(name, windows):
    lesson = visit(f"lesson=streams&data={name}").lesson
    assert (len(lesson.series.values), len(lesson.events)) == (SERIES[name].rows, windows)
    assert lesson.tally.caught(lesson.step)[2] >= 1
    assert lesson.tally.false_alarms(lesson.step)[2] < lesson.step / 100

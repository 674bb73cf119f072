"""What `streams` says, held against the marks that it draws."""

import re
from itertools import combinations

import numpy as np
import pytest

from iforest.streaming.traffic import LENGTHS, STEPS, STEPS_A_DAY, web_traffic
from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.streams.detectors import FEATURES
from iforest_lab.lessons.streams.labels import place_names
from iforest_lab.plots import theme
from tests.iforest_lab.visits import data_of, html, settle, start, status, visit, words


def marks(layer):
    """The detector and the step of each alarm that is drawn."""
    x, y = (layer.source.data[name].values for name in "xy")
    return (2 - y // 23).astype(int), (x * STEPS_A_DAY).astype(int)


def check_every_step(lesson):
    lanes, lag = CURRICULUM.new_view("streams")._lanes, lesson.setup.lag
    lanes.draw(lesson)
    (lane, at), (false_lane, false_at) = marks(lanes._true), marks(lanes._false)
    colours = data_of(lanes._events.source)["fill_color"]
    counted = [e for e, c in zip(lesson.series.events, colours, strict=True) if c == theme.ODD]
    for lesson.step in range(STEPS + 1):
        text, now = CURRICULUM.text_of(lesson), lesson.step
        said = words(" ".join(text.status()))
        for i, (_, caught, false_alarms) in enumerate(text.tally):
            assert caught.endswith(f"of {sum(event.start < now for event in counted)}")
            assert int(caught.split()[0]) <= ((lane == i) & (at < now)).sum()
            assert int(false_alarms) == ((false_lane == i) & (false_at < now)).sum()
        if now <= lesson.setup.warm_up or not lesson.events:
            assert "caught" not in said
            continue
        event = lesson.events[-1]
        assert ("not counted" in said) == (event not in counted)
        if event not in counted:
            continue
        during = (event.start <= at) & (at < min(now, event.stop + lag))
        ringing, flat = len(set(lane[during])), during & (event.start + lag <= at)
        after = ((event.stop <= false_at) & (false_at < now)).sum()
        assert f"day {event.start // STEPS_A_DAY + 1} was caught by {ringing} of" in said
        for claim, is_true in {
            "Not all of its rows": now < event.stop + lag,
            "Where it was missed": ringing < 3,
            "among the ordinary ones": ringing == 0,
            "That is luck": ringing > 0,
            "far from every ordinary row": ringing == 3,
            "sees only the jump": ringing == 3,
            "a second one looks less odd": ringing == 3,
            "No wholly flat shingle": not flat[at < event.stop].any(),
            "even a wholly flat shingle": flat[at < event.stop].any(),
            "No alarm has followed": after == 0,
            "One false alarm has": after == 1,
        }.items():
            assert is_true or claim not in said, (now, said)
        assert re.findall(r"(\d+) false alarms have", said) in ([], [str(after)])


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize(("seed", "window"), list(enumerate([16, 23, 32, 40, 61, 80])))
def test_each_sentence_is_true_of_the_marks_at_every_step(features, seed, window):
    check_every_step(visit(f"lesson=streams&{seed=}&{window=}&features={features}").lesson)


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("seed", range(2))
def test_so_it_is_with_events_on_top_of_one_another(features, seed):
    random = np.random.RandomState(seed)
    events = "~".join(f"{random.choice(list(LENGTHS))}{random.randint(240)}" for _ in range(12))
    lesson = visit(f"lesson=streams&{seed=}&features={features}&injected={events}").lesson
    check_every_step(lesson)
    rows = np.concatenate([trial.rows for trial in lesson.tally.trials])
    assert len(rows) == len(set(rows))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("fields", "caught", "counted", "said"),
    [
        ("injected=outage84~spike88", 1, 2, "spike of day 12 was caught by 3"),
        ("injected=drift84~outage100", 1, 1, "could be for the drift"),
        ("injected=drift84~outage170", 1, 2, "outage of day 22 was caught by 0"),
        ("injected=drift84~outage88", 1, 1, "could be for either"),
        ("injected=spike39", 0, 0, "began while the detectors were filling"),
        ("injected=spike40", 1, 1, "spike of day 6 was caught by 3"),
        ("injected=spike42&features=spread", 0, 0, "began while the detectors were filling"),
    ],
)
def test_an_event_is_judged_by_its_own_alarms_or_not_at_all(seed, fields, caught, counted, said):
    lab = visit(f"lesson=streams&data=quiet&{seed=}&step=190&{fields}")
    assert said in status(lab)
    assert words(html(lab)).count(f"{caught} of {counted}") == 3


def test_events_that_are_injected_one_after_another_share_no_row():
    lab = visit("lesson=streams&data=quiet&features=shingles")
    for kind in "spike", "spike", "drift":
        lab.handle("inject", kind)
    assert [trial.excuse for trial in settle(lab).lesson.tally.trials] == [""] * 3


@pytest.mark.parametrize("seed", range(50))
def test_no_name_covers_another_or_the_title_and_the_latest_is_named(seed):
    random = np.random.RandomState(seed)
    planned = [(str(random.choice(list(LENGTHS))), random.randint(STEPS)) for _ in range(17)]
    events = web_traffic(planned).events
    names = place_names(events, STEPS, len, len("Requests"))
    assert names[0].event.kind == events[-1].kind
    boxes = [(name.line, 280 * name.middle, 7 * len(name.event.kind)) for name in names]
    for (line, x, width), (other_line, other_x, other_width) in combinations(
        [*boxes, (1, 30, 60)], 2
    ):
        assert line != other_line or abs(x - other_x) >= (width + other_width) / 2 - 1e-9


def test_cancel_is_acknowledged_and_leaves_no_scores_of_another_series():
    lab, view = visit("lesson=streams&data=quiet&seed=31"), CURRICULUM.new_view("streams")
    view.draw(lab.lesson)
    for request in ("inject", "drift"), ("cancel",):
        lab.handle(*request)
        view.draw(lab.lesson)
    assert status(lab).startswith("Cancelled")
    assert not data_of(view._lanes._curves[1].source)["x"]
    lab.handle("cancel", False)
    assert "drift to a new level on day 11" in status(settle(lab))


@pytest.mark.parametrize("guess", ["", "c"])
@pytest.mark.parametrize("fields", [{}, {"ask": "1", "features": "spread", "step": "230"}])
def test_the_question_hides_the_outages_scores_and_the_answer_shows_them(guess, fields):
    lab = settle(start({"lesson": "streams", **fields}))
    assert lab.lesson.scores_shown == lab.lesson.events[1].start
    assert "caught" not in status(lab)
    lab.handle("predict", guess)
    assert "outage of day 13 was caught by 0 of" in status(settle(lab))
    assert lab.lesson.scores_shown == lab.lesson.step > lab.lesson.events[1].stop
    assert "each value of the outage is an ordinary one" in html(lab)

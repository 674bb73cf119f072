"""Showing a replay frame by frame."""

import pytest

from iforest_lab.ui import links
from tests.iforest_lab.visits import html, settle, visit

REPLAYS = [
    "lesson=start&scene=ordinary_game&asked=2",
    "lesson=cuts&cut=1",
    "lesson=cuts&ask=1",
    "lesson=forest&trees=7",
    "lesson=algorithm&step=5",
    "lesson=subsample&v=2&cut=3",
    "lesson=family&cut=1",
    "lesson=streams",
    "lesson=explain&tab=replay",
]


def state(lab):
    return html(lab), links.write(lab.lesson, lab.preferences)


@pytest.mark.parametrize("link", REPLAYS)
def test_frames_differ_and_the_lesson_is_left_as_it_was(link):
    lab = visit(link)
    before, animation = state(lab), lab.lesson.animation
    assert 'data-format="gif"' in before[0]
    seen = set()
    for frame in range(len(animation.values)):
        lab.handle("show_frame", frame)
        assert (lab.recorder.frame, lab.lesson.animation) == (frame, animation)
        seen.add(links.write(lab.lesson, lab.preferences))
    assert len(seen) == len(animation.values) > 2
    assert getattr(lab.lesson, "done", True)
    lab.handle("end_frames")
    assert state(settle(lab)) == before


def test_a_press_acts_on_the_lesson_and_ends_the_recording():
    lab = visit("lesson=cuts&cut=1")
    for request in [("show_frame", 0), ("show_frame", 3), ("cut_once",), ("show_frame", 1)]:
        lab.handle(*request)
    assert (lab.lesson.cut, lab.recorder.frame) == (2, None)


def test_a_running_replay_waits_and_goes_on():
    lab = visit("lesson=cuts")
    lab.handle("play")
    lab.handle("show_frame", 0)
    assert lab.lesson.tick_after is None
    lab.handle("end_frames")
    assert (lab.lesson.cut, lab.lesson.running) == (1, True)


@pytest.mark.parametrize("link", ["lesson=score", "lesson=forest&ask=1", "lesson=start"])
def test_nothing_is_recorded_without_a_replay_or_before_its_question_is_answered(link):
    lab = visit(link)
    before = state(lab)
    assert 'data-format="gif"' not in before[0]
    lab.handle("show_frame", 0)
    assert state(lab) == before

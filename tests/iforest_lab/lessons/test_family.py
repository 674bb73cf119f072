import re

import numpy as np
import pytest

from iforest import RandomCutForest, auc
from iforest.utils.progress import finish
from iforest_lab.compute.score_maps import pixel_centres
from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.family.forests import METHODS, forest, picture, real_auc, real_rows
from iforest_lab.lessons.family.shapes import CROWDS, FRAME, PLACES
from iforest_lab.lessons.family.text import FamilyText
from iforest_lab.ui import links
from tests.iforest_lab.visits import html, settle, start, status, visit

SEEDS = range(6)


def at_places(method, shape):
    """The scores of A and of B, for each seed."""
    return np.transpose([forest(method, shape, s).anomaly_score(PLACES[shape]) for s in SEEDS])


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


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("fields", [{}, {"data": "ring", "level": "1", "method": "sciforest"}])
def test_it_asks_about_bare_points_then_shows_straight_cuts_and_then_tilts(seed, fields):
    lab = settle(start({"lesson": "family", "ask": "1", "seed": str(seed), **fields}))
    assert "ghost" not in status(lab)
    assert 'class="chip"' not in html(lab)
    lab.handle("click_plane", None, 1, 1)
    assert lab.lesson.is_asking
    lab.handle("predict", "a")
    a, b = forest("standard", "two_blobs", seed).anomaly_score(PLACES["two_blobs"])
    assert (lab.lesson.level, lab.lesson.method, a < b) == (0, "standard", True)
    assert f"scores it {a:.2f}, against {b:.2f} for B. Now choose" in status(settle(lab))
    assert f"so it scores {a:.2f}, against {b:.2f}" in html(lab)
    lab.handle("advance", 1)
    assert "With tilted cuts" in status(settle(lab))
    lab.handle("advance", -1)
    assert lab.lesson.level == 0


@pytest.mark.parametrize("seed", range(12))
def test_the_long_side_is_the_one_that_is_shown_and_each_cut_is_called_what_it_is(seed):
    lab = visit(f"lesson=family&{seed=}&tree=9")
    lab.handle("show", "random_cut", "wave")
    assert re.match("Cut 1 is the line .x = .* long side", status(lab))
    lesson = lab.lesson
    held = lesson.X[lesson.shown.sample]
    for cut, step in enumerate(lesson.steps, 1):
        lesson.cut = cut
        this, other = np.ptp(held, axis=0)[[step.column, 1 - step.column]]
        side, share = "long" if this >= other else "short", this / (this + other)
        assert f"{side} side, which had a chance of {share:.0%}" in status(lab)
        held = held[(held[:, step.column] < step.threshold) == (step.side == "left")]


@pytest.mark.parametrize("milestone", FamilyText.TIMELINE, ids=lambda m: m.method)
def test_a_link_on_the_timeline_opens_what_its_button_shows(milestone):
    lab = visit("lesson=family")
    lab.handle(milestone.action, *milestone.arguments)
    assert links.write(lab.lesson) == links.write(visit(milestone.link).lesson)


def test_the_clicker_replays_each_method_in_turn():
    lab, seen = visit("lesson=family&method=standard"), set()
    for _ in range(50):
        lab.handle("advance", 1)
        seen.add((lab.lesson.method, lab.lesson.done))
    assert seen == {(method, done) for method in METHODS for done in (False, True)}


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
    view = CURRICULUM.new_view(lab.lesson.key)
    for _ in range(2):
        view.draw(lab.lesson)
        assert status(lab)
        lab.handle("cancel" if lab.lesson.key == "streams" and lab.lesson.is_real else "dismiss")
        settle(lab)
    assert lab.notices == []

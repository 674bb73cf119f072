import numpy as np
import pytest

from iforest import RandomCutForest, auc
from iforest.utils.progress import finish
from iforest_lab.compute.score_maps import pixel_centres
from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.family.forests import METHODS, forest, picture, real_auc, real_rows
from iforest_lab.lessons.family.shapes import CROWDS, FRAME, PLACES
from tests.iforest_lab.visits import settle, status, visit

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

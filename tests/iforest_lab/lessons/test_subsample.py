"""What the lesson says of swamping and masking, against its pictures and the library."""

import re
from functools import cache
from html import unescape
from itertools import product

import numpy as np
import pytest

from iforest import IsolationForest, auc, c
from iforest.datasets import clustered_anomalies
from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.subsample.company import STAR, Company, forest, verdict, with_company
from iforest_lab.lessons.subsample.state import Subsample
from iforest_lab.lessons.subsample.text import counted
from iforest_lab.lessons.subsample.trials import LINES, PRESETS, N, dataset, outcome, trial
from iforest_lab.ui import links
from tests.iforest_lab.visits import data_of, html, start, status, visit, words

SEEDS = range(6)
view_of = cache(CURRICULUM.new_view)


def marks(lab, name, glyph="Scatter"):
    """The data of each such layer of a plot."""
    view = view_of("subsample")
    view.draw(lab.lesson)
    layers = view.plots[name].renderers
    return [data_of(layer.data_source) for layer in layers if layer.glyph.kind == glyph]


def whole_data(**fields):
    """The second scene, without the sweep that fills its curve."""
    given = {name: str(value) for name, value in fields.items()}
    return start({"lesson": "subsample", "scene": "all", **given})


@pytest.mark.parametrize("seed", SEEDS)
def test_each_cause_costs_cuts_and_a_sample_thins_it_out(seed):
    for company, cause, other in (
        (Company(30, 0), "swamping", "masking"),
        (Company(0, 40), "masking", "swamping"),
    ):
        full, sample = (verdict(company, seed, psi) for psi in Subsample.TOGGLE)
        assert getattr(full, cause) > 3 > 2 > getattr(sample, cause)
        assert getattr(full, other) == getattr(sample, other) == 0
        assert sample.score > full.score + 0.04

    # The prediction. Without company, the sample has no such advantage.
    full, sample = (verdict(Subsample.OPENING, seed, psi) for psi in Subsample.TOGGLE)
    assert sample.score > 0.6 > 0.55 > full.score
    full, sample = (verdict(Company(0, 0), seed, psi) for psi in Subsample.TOGGLE)
    assert full.score > 0.7
    assert sample.score == pytest.approx(full.score, abs=0.06)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sample_does_not_clear_the_neighbours(seed):
    company = Subsample.OPENING
    neighbours = with_company(*company, seed)[company.rows[0]]
    assert np.median(forest(company, seed, 256).anomaly_score(neighbours)) > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("neighbours", Subsample.DIAL_STOPS)
def test_the_sentences_name_the_causes_at_work_at_every_stop(neighbours):
    for fellows, psi in product(Subsample.DIAL_STOPS, Subsample.TOGGLE):
        dials = f"neighbours={neighbours}&fellows={fellows}"
        lab = visit(f"lesson=subsample&seed={neighbours}&{dials}&psi={psi}")
        said, found = status(lab), lab.lesson.verdicts[psi]
        assert found.alone + found.swamping + found.masking == pytest.approx(found.cuts)
        assert f"takes {lab.lesson.forests[psi].path_length(STAR)[0]:.1f} cuts" in said
        for cause, count in ("swamping", neighbours), ("masking", fellows):
            added = getattr(found, cause)
            assert (f"no {cause}" in said) == (count == 0) == (f"{cause} adds" not in said)
            assert (f"{cause} adds {added:.1f} cuts" in said) == (added > 0)
            assert count or added == 0


@pytest.mark.parametrize(("seed", "psi"), list(product(range(3), Subsample.TOGGLE)))
def test_the_close_up_shows_the_company_that_its_heading_counts(seed, psi):
    lab = visit(f"lesson=subsample&seed={seed}&psi={psi}")
    left_out, crowd, neighbours, fellows, _ = (len(layer["x"]) for layer in marks(lab, "close_up"))
    heading = re.search(r"<h2>Tree 22 sees (.*?)</h2>", html(lab))[1]
    named = {noun: int(n) for n, noun in re.findall(r"(\d+) (neighbour|fellow)", heading)}
    assert (named.get("neighbour", 0), named.get("fellow", 0)) == (neighbours, fellows)
    assert left_out + crowd + neighbours + fellows >= 70
    assert neighbours + fellows == 70 if psi == N else neighbours + fellows < 15


@pytest.mark.parametrize("seed", range(3))
def test_one_press_cuts_both_trees_until_each_reaches_its_leaf(seed):
    lab = visit(f"lesson=subsample&seed={seed}&neighbours=10&fellows={20 * seed}")
    traces = {psi: grown.trees[21].trace(STAR) for psi, grown in lab.lesson.forests.items()}
    for cut in range(1, max(map(len, traces.values())) + 1):
        assert not lab.lesson.done
        lab.handle("cut_once")
        sentences = status(lab).split("Sample of 256:")
        for (psi, steps), said in zip(traces.items(), sentences, strict=True):
            made, left = min(cut, len(steps)), steps[:cut][-1].rows_left
            assert len(marks(lab, f"plane_{psi}", "Segment")[0]["x0"]) == made
            assert len(lab.lesson.replays[psi].rows_in_cell(lab.lesson.points)) == left
            if cut < len(steps):
                assert f"cut {cut} leaves {left:,} points" in said
            elif left == 1:
                assert f"its leaf after {made} cut" in said
            else:
                extra, h = map(float, re.search(r"\+ ([\d.]+) = (\d+(?:\.\d+)?)", said).groups())
                assert made == lab.lesson.forests[psi].height_limit
                assert (extra, h) == pytest.approx((round(c(left), 2), made + extra))
    assert lab.lesson.done
    lab.handle("set", "fellows", "5")
    assert lab.lesson.cut == 0


def test_the_opening_tree_is_representative():
    lesson = Subsample()
    for psi, replay in lesson.replays.items():
        assert replay.h == pytest.approx(lesson.verdicts[psi].cuts, abs=1)


def test_a_clicker_goes_through_both_scenes_and_back():
    lesson, states = Subsample(), []
    for _ in range(18):
        lesson.advance(1)
        states.append((lesson.scene, lesson.psi))
    assert states == [("one", 256)] * 13 + [("all", psi) for psi in (N, 256, 16, 2, 2)]
    for _ in range(18):
        lesson.advance(-1)
    assert links.write(lesson) == links.write(Subsample())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sample_catches_what_the_full_sample_misses(seed):
    full, sample = (outcome("plain", seed, psi, "clean") for psi in Subsample.TOGGLE)
    assert full.missed.sum() > 65 > 30 > sample.missed.sum()
    assert all(each.missed.sum() != each.false_alarms.sum() for each in (full, sample))
    full, sample = (outcome("plain", seed, psi, "most") for psi in Subsample.TOGGLE)
    assert full.false_alarms.sum() > 4 * sample.false_alarms.sum()
    assert trial("paper", seed, N).auc == pytest.approx(0.67, abs=0.08)
    assert trial("paper", seed, 128).auc == pytest.approx(0.91, abs=0.04)


@pytest.mark.parametrize(("preset", "line"), list(product(PRESETS, LINES)))
def test_the_counts_are_those_of_the_map_and_no_false_alarm_is_called_swamped(preset, line):
    X, is_anomaly = dataset(preset, 1)
    for psi in Subsample.SIZES:
        lab = whole_data(preset=preset, line=line, psi=psi, seed=1)
        _, alarms, caught, missed = (len(layer["x"]) for layer in marks(lab, "judged"))
        assert status(lab).endswith(
            f"{caught} of {is_anomaly.sum()} anomalies, misses {missed}, "
            f"and flags {alarms:,} normal point{'s' * (alarms != 1)}."
        )
        assert "swamp" not in words(html(lab).partition('class="below"')[0]).lower()
        if alarms >= 30:
            gaps = np.linalg.norm(X[lab.lesson.outcome.false_alarms, None] - X[is_anomaly], axis=2)
            assert np.median(gaps.min(axis=1)) > 0.72


def test_a_count_of_one_is_singular_and_thousands_are_marked():
    assert [counted("normal", n) for n in (0, 1, 1200)] == [
        "0 normal points",
        "1 normal point",
        "1,200 normal points",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_going_too_far_misses_every_anomaly(seed):
    lab = whole_data(seed=seed)
    lab.handle("try_tiny")
    assert "catches 0 of 82 anomalies" in status(lab)
    assert lab.lesson.trial.auc == 0.5
    assert np.ptp(marks(lab, "judged", "Image")[0]["image"]) == 0


def test_a_link_of_version_1_keeps_its_points_map_and_auc():
    lab = start({"v": "1", "lesson": "subsample", "seed": "3", "preset": "plain", "psi": "4096"})
    X, is_anomaly = clustered_anomalies(seed=3)
    scores = IsolationForest(100, N, random_state=3).fit(X).anomaly_score(X)
    assert (lab.lesson.scene, lab.lesson.trial.auc) == ("all", auc(is_anomaly, scores))
    assert np.array_equal(lab.lesson.data.X, X)
    assert "11 of 82" in status(lab)
    assert "0.960" in html(lab)
    assert "equal by arithmetic" in html(lab)


@pytest.mark.parametrize(
    ("fields", "scene", "psi"),
    [
        ({"preset": "plain"}, "all", N),
        ({"psi": "64"}, "all", 64),
        ({"psi": "256"}, "one", 256),
        ({"preset": "paper", "psi": "64", "scene": "one"}, "one", 256),
    ],
)
def test_a_link_without_a_scene_opens_the_one_that_its_fields_belong_to(fields, scene, psi):
    lesson = start({"lesson": "subsample", **fields}).lesson
    assert (lesson.scene, lesson.psi) == (scene, psi)


def test_the_count_of_flagged_points_includes_ties():
    lab = whole_data(psi=128, line="top")
    assert (lab.lesson.outcome.caught.sum(), lab.lesson.outcome.false_alarms.sum()) == (81, 2)
    assert "The forest flags 83 points" in html(lab)


@pytest.mark.parametrize("fields", ["seed=2", "seed=4&neighbours=5&fellows=0&psi=256"])
def test_the_snippet_prints_the_star_s_numbers_in_the_order_shown(fields, capsys):
    page = html(visit(f"lesson=subsample&{fields}"))
    exec(unescape(re.search("<code>(.*?)</code></pre>", page, re.DOTALL)[1]), {})
    printed = [line.split(": ")[1] for line in capsys.readouterr().out.splitlines()]
    for alone, swamping, masking, cuts, score in printed[:5], printed[5:]:
        shown = words(page.replace("<", " <")).replace("+", "").replace("−", "-")
        parts = f"on its own {alone} swamping {swamping} masking {masking}"
        assert f"Mean of all trees {cuts} Score {score} {parts}" in shown

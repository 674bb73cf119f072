"""The program is `iforest.reference`, and each sentence is true of the line that it is about."""

import inspect
import re
from collections import Counter
from functools import cache
from html import unescape

import numpy as np
import pytest
from bs4 import BeautifulSoup
from sklearn.ensemble import IsolationForest as SklearnForest

import iforest_lab
from iforest import IsolationForest, c, reference
from iforest.utils.progress import finish
from iforest_lab.compute.score_maps import pixel_centres
from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.build import calls, program, runs
from iforest_lab.lessons.build.questions import CALLS, LINES, QUESTIONS
from iforest_lab.lessons.build.readings import FLAG_FROM, FRAME, PSI, ROWS, TREES, readings
from iforest_lab.lessons.build.state import Build
from iforest_lab.messages import number
from iforest_lab.messages.preferences import LANGUAGES
from tests.iforest_lab.visits import data_of, html, settle, start, status, visit, words

OPTIONS = [(step, option) for step in QUESTIONS for option in QUESTIONS[step].options]
SOLVED = "".join(question.letter("right") for question in QUESTIONS.values())
over_seeds = pytest.mark.parametrize("seed", [0, 1, 2, 3, 999_999])


def ran(line, option, seed):
    return finish(runs.run(line, option, seed))


@cache
def paper(seed):
    return ran("score", "right", seed)


def picked(step, option, more=""):
    lab = visit(f"lesson=build&step={step}&{more}")
    lab.handle("pick", QUESTIONS[step].letter(option))
    return settle(lab)


def code_in(lab, part):
    """As a reader would copy it from the page."""
    rows = BeautifulSoup(html(lab), "html.parser").select(f"{part} .listing > div")
    return "\n".join(" " * int(re.search(r"\d+", row["style"])[0]) + row.text for row in rows)


def test_the_right_choices_give_the_text_of_the_reference():
    shown = code_in(visit(f"lesson=build&picks={SOLVED}"), ".program")
    source = re.sub(r' *""".*"""\n|  # .*', "", inspect.getsource(reference))
    assert shown.splitlines() == [row for row in source[source.index("def ") :].splitlines() if row]


def test_each_blank_has_one_place_and_stays_empty_until_it_is_right():
    wrong = "".join("b" if letter == "a" else "a" for letter in SOLVED)
    shown = code_in(visit(f"lesson=build&step=notebook&picks={wrong}"), ".program")
    assert shown.count("?") == len(LINES)
    for question in LINES.values():
        assert program.SOURCE.count(question.right) == 1
        assert question.right in program.definition(question.function)
        assert question.right not in shown


@over_seeds
def test_and_they_give_exactly_its_scores(seed):
    X, planted = readings(seed)
    scores = paper(seed).scores
    assert np.array_equal(scores, reference.anomaly_scores(X, TREES, PSI, seed))
    assert scores == pytest.approx(-calls.values(seed), rel=0, abs=1e-15)
    assert paper(seed).map == pytest.approx(calls.model_map(seed))
    assert (scores[planted] >= FLAG_FROM).sum() >= 7
    assert (scores[~planted] >= FLAG_FROM).sum() <= 1
    assert paper(seed).cuts_by_column[1] / paper(seed).cuts == pytest.approx(0.5, abs=0.05)
    assert paper(seed).wasted == 0


@pytest.mark.parametrize(("line", "option"), [("threshold", "whole"), ("leaf", "size")])
def test_the_map_of_a_wrong_line_is_what_its_program_gives_there(line, option):
    X, (xs, ys) = readings(0).X, pixel_centres(FRAME)
    changed, shown = program.with_line(line, option, X), ran(line, option, 0).map
    trees = changed.grow_forest(X, TREES, PSI, 0)
    for i, j in np.random.default_rng(0).integers(0, shown.shape, (30, 2)):
        h = np.mean([changed.path_length([xs[j], ys[i]], tree) for tree in trees])
        assert shown[i, j] == pytest.approx(2 ** (-h / c(PSI)))


@over_seeds
def test_a_wrong_column_makes_stripes(seed):
    widest, first = ran("column", "widest", seed), ran("column", "first", seed)
    assert widest.cuts_by_column[1] > 0.8 * widest.cuts
    assert widest.map.std(axis=0).mean() > 3 * widest.map.std(axis=1).mean()
    assert first.cuts_by_column[1] == 0
    assert np.ptp(first.map, axis=0).max() < 1e-12


@over_seeds
def test_the_median_tells_no_row_apart_and_the_whole_range_wastes_cuts(seed):
    assert ran("threshold", "median", seed).scores == pytest.approx(2 ** (-6 / c(PSI)))
    whole, planted = ran("threshold", "whole", seed), readings(seed).is_anomaly
    assert whole.wasted > whole.cuts / 2
    assert any(cut.is_wasted for cut in whole.first_cuts)
    assert whole.scores[planted].mean() < paper(seed).scores[planted].mean() - 0.03


@over_seeds
def test_a_wrong_stop_cuts_too_much_or_not_at_all(seed):
    unlimited, early = ran("stop", "unlimited", seed), ran("stop", "early", seed)
    assert unlimited.cuts == TREES * (PSI - 1) > 2.5 * paper(seed).cuts
    assert np.abs(unlimited.scores - paper(seed).scores).mean() < 0.02
    assert early.cuts == 0
    assert early.scores == pytest.approx(0.5)


@over_seeds
def test_a_wrong_sample_shifts_the_scale_or_tilts_the_map(seed):
    X, planted = readings(seed)
    every, head = ran("sample", "all", seed), ran("sample", "head", seed)
    assert len(every.seen) == ROWS
    assert every.scores[~planted].mean() < paper(seed).scores[~planted].mean() - 0.08
    is_cold = X[:, 0] <= head.seen[:, 0].max()
    assert is_cold.sum() == PSI
    assert head.scores[~planted & ~is_cold].mean() > head.scores[~planted & is_cold].mean() + 0.03


@over_seeds
def test_a_wrong_leaf_makes_paths_too_short_or_too_long(seed):
    assert ran("leaf", "zero", seed).scores.min() >= 2 ** (-6 / c(PSI)) - 1e-12 > 0.55
    assert np.all(ran("leaf", "size", seed).scores < paper(seed).scores - 0.01)


@over_seeds
def test_a_wrong_score_raises_every_row_or_reverses_the_order(seed):
    right = paper(seed).scores
    rows, sign = (ran("score", option, seed).scores for option in ("rows", "sign"))
    assert np.all(rows > right)
    assert rows == pytest.approx(right ** (c(PSI) / c(ROWS)))
    assert sign == pytest.approx(1 / right)
    assert sign.min() > 1


@pytest.mark.parametrize(("step", "option"), OPTIONS)
def test_each_option_is_drawn_and_told_and_its_snippet_gives_its_numbers(step, option, capsys):
    lab = picked(step, option, "seed=5")
    CURRICULUM.new_view("build").draw(lab.lesson)
    assert status(lab).startswith("Yes." if option == "right" else "Not quite.")
    page, names = html(lab), {}
    exec(unescape(re.search("<code>(.*?)</code></pre>", page, re.DOTALL)[1]), names)
    screen = words(page.partition('class="below"')[0].replace("><", "> <")).replace("−", "-")
    printed = [line.rpartition(": ")[2] for line in capsys.readouterr().out.splitlines()]
    assert len(printed) >= 2
    assert set(printed) <= set(re.findall(r"-?\d+(?:\.\d+)?", screen))
    if step in LINES:
        whole = names["reference"].anomaly_scores(names["X"], TREES, PSI, 5)
        assert np.array_equal(whole, lab.lesson.run.scores)
    for lang in LANGUAGES[1:]:
        lab.handle("prefer", "lang", lang)
        assert re.search("[\u0600-\u06ff]", status(lab))


def test_neither_the_place_nor_the_length_of_an_option_gives_it_away():
    assert max(Counter(SOLVED).values()) <= 4
    in_code = [question for question in QUESTIONS.values() if question.right]
    for extreme in min, max:
        hits = [q.right == extreme(q.options.values(), key=len) for q in in_code]
        assert sum(hits) <= len(in_code) / 2


@pytest.mark.parametrize("step", QUESTIONS)
def test_a_step_asks_before_it_shows(step):
    lab, view = visit(f"lesson=build&step={step}"), CURRICULUM.new_view("build")
    view.draw(lab.lesson)
    dots, lines = (data_of(layer.data_source) for layer in view.plots["strips"].renderers[:2])
    assert status(lab).startswith("Choose")
    assert len(dots["x"]) == ROWS  # one strip, to compare the answer with
    assert (min(dots["x"]) > 0) == (step == "sign" or step in LINES)
    assert len(lines["x0"]) == (step == "contamination" or step in LINES)
    assert "iforest_lab" not in code_in(lab, ".task")


def test_a_clicker_goes_through_every_wrong_line_and_ends_with_all_solved():
    lab, seen = start({"lesson": "build"}), []
    while lab.lesson.step != "notebook":
        seen.append((lab.lesson.step, lab.lesson.option))
        lab.handle("advance", 1)
    assert {(step, option) for step, option in OPTIONS if step in LINES} < set(seen)
    assert lab.lesson.picks == SOLVED
    assert status(lab).startswith("You have filled every blank.")
    for stop in reversed(seen):
        lab.handle("advance", -1)
        assert (lab.lesson.step, lab.lesson.option) == stop


def test_only_our_own_options_can_be_picked():
    lab = visit("lesson=build&picks=print(1234)")
    assert [notice.key for notice in lab.notices] == ["notice.bad_link"]
    for letter in "", "ab", "d", "X[rows]", 0:
        lab.handle("pick", letter)
        assert [notice.key for notice in lab.notices] == ["notice.no_action"]
    assert lab.lesson.picks == Build().picks


def in_sklearn(step, option, seed, more=""):
    """The names that the code on the page leaves, run as it stands."""
    source = code_in(picked(step, option, f"seed={seed}&{more}"), ".task")
    exec(source, names := {"X": readings(seed).X})
    assert isinstance(names["model"], SklearnForest)
    return names


@over_seeds
def test_the_sign_is_scikit_learn_s(seed):
    names = {option: in_sklearn("sign", option, seed) for option in CALLS["sign"].options}
    theirs, ours = names["right"]["values"], calls.values(seed)
    assert 0 < np.abs(theirs - ours).mean() < 0.03  # the prediction: close, but not equal
    assert np.corrcoef(theirs, ours)[0, 1] > 0.95
    for option in names:
        for row in names[option]["oddest"], calls.row_picked(option, ours):
            assert readings(seed).is_anomaly[row] == (option == "right")
    assert ours[calls.row_picked("middle", ours)] == pytest.approx(-0.5, abs=0.01)


@over_seeds
def test_auto_flags_the_planted_rows_and_many_others_there_too(seed):
    names, (X, planted) = in_sklearn("auto", "right", seed), readings(seed)
    assert names["model"].offset_ == calls.model(seed).offset_ == -0.5
    assert np.array_equal(calls.flagged(seed), calls.model(seed).predict(X) == -1)
    for flagged in names["flagged"], calls.flagged(seed):
        assert flagged[planted].all()
        assert flagged[~planted].sum() > 1.5 * planted.sum()


@over_seeds
@pytest.mark.parametrize("percent", Build.PERCENTS)
def test_contamination_moves_the_line_and_no_score_there_too(seed, percent):
    names, X = in_sklearn("contamination", "right", seed, f"percent={percent}"), readings(seed).X
    before = SklearnForest(max_samples=PSI, random_state=seed).fit(X).score_samples(X)
    assert np.array_equal(names["values"], before)
    assert np.array_equal(calls.values(seed, percent / 100), calls.values(seed))
    assert names["flagged"].sum() == calls.flagged(seed, percent / 100).sum() == 2 * percent


@over_seeds
def test_only_explain_gives_a_reason_there_too(seed):
    with pytest.raises(AttributeError, match="feature_importances_"):
        in_sklearn("reasons", "importances", seed)
    names = in_sklearn("reasons", "decision", seed)
    assert names["why"] == pytest.approx(names["model"].score_samples(names["X"]).min() + 0.5)
    names = in_sklearn("reasons", "right", seed)
    assert names["why"].column in names["table"]
    assert names["why"].column in names["why"].sentence

    lab = picked("reasons", "right", f"seed={seed}")
    model = IsolationForest(max_samples=PSI, random_state=seed).fit(names["X"])
    why = iforest_lab.explain(names["table"], model).why(lab.lesson.starred)
    assert status(lab).endswith(why.sentence)
    assert f"{why.column}: {number(why.contributions[why.column])}" in words(html(lab))


def test_a_line_that_was_got_right_outlasts_a_look_at_a_wrong_one():
    lab = visit("lesson=build")
    for option in "right", "widest":
        lab.handle("pick", QUESTIONS["column"].letter(option))
    lab.handle("set", "step", "notebook")
    assert "5 of its blanks still lack" in status(lab)

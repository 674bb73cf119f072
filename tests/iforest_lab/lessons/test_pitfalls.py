import re
from functools import cache

import numpy as np
import pytest
from sklearn.ensemble import IsolationForest as Sklearn

from iforest.utils.progress import finish
from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.pitfalls.beliefs import BELIEFS, conventions
from iforest_lab.messages.preferences import using
from iforest_lab.ui import links
from tests.iforest_lab.visits import html, settle, status, visit, words

SEEN = "lesson=pitfalls&picks=" + "x" * len(BELIEFS)


# For each belief: is its right answer, and what its explanation adds, true of the figures?
TRUTHS = {
    "probability": lambda at: at(1000)["score"] > at(16)["score"] + 0.08,
    "threshold": lambda at: 15 < at(0.5)["gaussian"] < 25 and at(0.6)["gaussian"] > 0,
    "contamination": lambda at: at(1)["score"] == at(20)["score"] and at(20)["flagged"] == 200,
    "libraries": lambda at: at(4)["score"] > 0.7,
    "scaling": lambda at: at("times")["change"] < 1e-9 and at("exp")["kept"] < 17,
    "far": lambda at: at(2)["score"] < at(6)["score"] == at(10**6)["score"],
    "seeds": lambda at: 4 < at(10)["sd"] / at(1000)["sd"] < 25,
    "ghosts": lambda at: at(180)["score"] < at(45)["score"] - 0.05,
    "correlation": lambda at: 24 < at(6)["rank"] < 200,
    "copies": lambda at: at(100)["score"] < at(1)["score"] - 0.1,
    "time": lambda at: (
        min(at("surge")["auc"], at("spread")["auc"]) > 0.8
        and max(at("flat")["auc"], at("windows")["auc"]) < 0.15
    ),
}


# For each verdict: is it true of a stop's figures, given those where the question starts?
VERDICTS = {
    "probability.higher": lambda now, start: now["score"] > start["score"] + 0.01,
    "threshold.alarms": lambda now, _: now["gaussian"] > 2,
    "threshold.quiet": lambda now, _: max(now.values()) < 1,
    "contamination.same": lambda now, start: (
        now["score"] == start["score"] and now["line"] < start["line"] - 0.01
    ),
    "libraries.positive": lambda now, _: now["score"] < 0.499,
    "libraries.negative": lambda now, _: now["score"] > 0.501,
    "scaling.same": lambda now, _: now["kept"] == 20 and now["change"] < 1e-9,
    "scaling.bent": lambda now, _: now["kept"] < 20,
    "far.inside": lambda now, start: now["score"] < start["score"] - 0.01,
    "far.edge": lambda now, start: 0 <= start["score"] - now["score"] < 0.07,
    "far.beyond": lambda now, start: now == start,
    "seeds.slight": lambda now, start: now["sd"] > start["sd"] / 5,
    "seeds.closer": lambda now, start: (
        0.002 < now["highest"] - now["lowest"] < start["highest"] - start["lowest"]
    ),
    "ghosts.corner": lambda now, _: now["score"] > 0.66,
    "ghosts.in_line": lambda now, start: now["score"] < start["score"] - 0.05,
    "correlation.behind": lambda now, _: now["rank"] > 15,
    "correlation.near_top": lambda now, _: now["rank"] <= 20,
    "copies.few": lambda now, start: abs(now["score"] - start["score"]) < 0.07,
    "copies.many": lambda now, start: now["score"] < start["score"] - 0.07,
    "time.found": lambda now, _: now["caught"] > 30,
    "time.missed": lambda now, _: now["caught"] < 3,
}


@cache
def figures(name, seed, stop):
    return finish(BELIEFS[name].experiment(seed, stop)).figures


@pytest.mark.parametrize("name", BELIEFS)
def test_each_experiment_bears_out_its_answer_and_the_verdict_at_every_stop(name):
    belief = BELIEFS[name]
    for seed in (0, 10) if name == "seeds" else range(12):
        assert TRUTHS[name](lambda stop, s=seed: figures(name, s, stop)), seed
        start = figures(name, seed, belief.stops[belief.start])
        for stop, verdict in belief.verdicts.items():
            now = figures(name, seed, stop)
            assert not verdict or VERDICTS[f"{name}.{verdict}"](now, start), (seed, stop)


@pytest.mark.parametrize("lang", ["en", "ar", "fa"])
@pytest.mark.parametrize("name", BELIEFS)
def test_each_stop_says_its_own_verdict_and_which_stop_the_answer_is_about(name, lang):
    belief = BELIEFS[name]
    for knob, verdict in enumerate(belief.verdicts.values()):
        lab = visit(f"{SEEN}&belief={name}&knob={knob}&lang={lang}")
        with using(lab.preferences):
            sentences = CURRICULUM.text_of(lab.lesson).sentences
        assert len(sentences) == 1 + bool(verdict) + (knob != belief.asked)
        assert not re.search(r"\b1 (times|copies|rows|trees|of them lie )", status(lab))


@pytest.mark.parametrize("seed", range(6))
def test_the_converted_numbers_follow_from_those_in_the_sentence(seed):
    for knob in range(len(BELIEFS["libraries"].stops)):
        lab = visit(f"{SEEN}&belief=libraries&knob={knob}&seed={seed}")
        score, line = map(float, re.findall(r"0\.\d{3}", status(lab)))
        shown = map(float, CURRICULUM.text_of(lab.lesson).converted.values())
        assert list(shown) == pytest.approx([score, -score, 0.5 - score, score - line], abs=1e-9)
        assert ("is negative" in status(lab)) == (score > 0.5)


def test_the_conversions_are_those_of_scikit_learn():
    X = np.random.RandomState(0).standard_normal((300, 2))
    plain, tenth = (
        Sklearn(n_estimators=20, contamination=c, random_state=0).fit(X) for c in ("auto", 0.1)
    )
    s = -plain.score_samples(X)
    ours = {name: a * s + b for name, (a, b) in conventions(np.quantile(s, 0.9)).items()}
    assert np.allclose(ours["decision_function"], plain.decision_function(X))
    # PyOD's IForest is scikit-learn's at a contamination of 0.1, with the sign turned.
    assert np.allclose(ours["pyod"], -tenth.decision_function(X))


def test_a_typed_number_is_converted_or_refused():
    lab = visit(f"{SEEN}&belief=libraries")
    lab.handle("set", "decision_function", "-0.287")
    assert visit(links.write(lab.lesson)).lesson.converted["paper"] == 0.787
    for text in "0.5", "-0.6", "nan", "":
        lab.handle("set", "decision_function", text)
        assert [notice.key for notice in lab.notices] == ["pitfalls.no_score"]
        assert lab.lesson.converted["score_samples"] == -0.787


def test_nothing_is_given_away_before_an_answer():
    lab = visit("lesson=pitfalls&belief=copies&knob=4")
    assert list(lab.lesson.scenes) == [0]
    assert "No cut can part" not in html(lab)
    lab.handle("commit", "b")
    assert "Not quite. No cut can part" in words(html(settle(lab)))
    assert list(lab.lesson.scenes) == [0, 1, 2, 3, 4]

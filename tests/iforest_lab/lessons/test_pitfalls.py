import numpy as np
import pytest
from sklearn.ensemble import IsolationForest as Sklearn

from iforest.utils.progress import finish
from iforest_lab.lessons.pitfalls.beliefs import BELIEFS, conventions
from iforest_lab.ui import links
from tests.iforest_lab.visits import html, settle, visit, words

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


@pytest.mark.parametrize("name", BELIEFS)
def test_each_experiment_bears_out_its_answer(name):
    for seed in range(2 if name == "seeds" else 8):
        assert TRUTHS[name](lambda v, s=seed: finish(BELIEFS[name].experiment(s, v)).figures), seed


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

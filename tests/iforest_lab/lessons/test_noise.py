import re

import pytest

from iforest.utils.progress import finish
from iforest_lab.lessons.noise import trials as noise
from iforest_lab.lessons.noise.state import Noise
from tests.iforest_lab.visits import html, settle, status, visit

SEEDS = range(5)


@pytest.mark.parametrize("seed", SEEDS)
def test_kurtosis_undoes_uniform_noise_but_falls_for_heavy_tails(seed):
    def tried(*case):
        return finish(noise.trial("breastw", *case, seed))

    drowned, restored = (tried("uniform", rule, 506) for rule in ("random", "kurtosis"))
    assert drowned.wasted == pytest.approx(506 / 515, abs=0.01)
    assert drowned.auc < 0.85 < 0.97 < restored.auc
    assert restored.kurtosis[9:].mean() == pytest.approx(1.8, abs=0.02)
    assert set(restored.tops.column[restored.tops.tree == 0]) <= {
        -1,
        *restored.allowed.nonzero()[0],
    }
    assert tried("heavy", "kurtosis", 32).auc < tried("heavy", "random", 32).auc - 0.2


@pytest.mark.parametrize("kind", ["uniform", "heavy"])
@pytest.mark.parametrize("seed", range(3))
def test_the_verdict_follows_from_the_figures_shown_at_every_stop(seed, kind):
    lab = visit(f"lesson=noise&seed={seed}&kind={kind}&columns=kurtosis")
    for count in Noise.COUNTS[1:]:
        lab.handle("set", "noise", str(count))
        said = status(settle(lab))
        chosen, blind = (int(x.replace(".", "")) for x in re.findall(r"\d\.\d\d", said))
        assert chosen == round(100 * round(lab.lesson.shown.auc, 2))
        gain = chosen - blind
        assert ("beats" if gain > 2 else "worse" if gain < -2 else "about as well") in said


def test_the_question_shows_no_noise_and_a_guess_adds_all_of_it():
    lab = visit("lesson=noise&ask=1")
    assert list(lab.lesson.curve("random")) == [0]
    added, real = Noise.AFTER["noise"], lab.lesson.entry.columns
    assert f"{added} columns of noise to these {real}" in html(lab)
    lab.handle("predict", "a")
    wasted = round(100 * settle(lab).lesson.shown.wasted)
    assert wasted > 95
    assert f"{real} real columns and {added} columns of noise. {wasted}% of the cuts" in status(lab)
    assert f"{wasted}% of the cuts fall on noise" in html(lab)


def test_one_column_is_singular():
    assert "and 1 column of noise" in status(visit("lesson=noise&noise=1"))

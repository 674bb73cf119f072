import numpy as np
import pytest

from iforest_lab.lessons.subsample.trials import trial
from tests.iforest_lab.visits import html, visit


@pytest.mark.parametrize("seed", range(6))
def test_a_sub_sample_undoes_masking_and_swamping(seed):
    full, sample = trial("plain", seed, 4096), trial("plain", seed, 256)
    assert full.caught.sum() < 25 < 55 < sample.caught.sum()
    assert full.swamped.sum() > 2 * sample.swamped.sum()
    assert trial("paper", seed, 4096).auc == pytest.approx(0.67, abs=0.08)
    assert trial("paper", seed, 128).auc == pytest.approx(0.91, abs=0.04)


def test_four_rows_are_too_few():
    aucs = np.mean([[trial("plain", s, psi).auc for psi in (4, 64)] for s in range(6)], axis=0)
    assert aucs[0] < aucs[1]


def test_the_count_of_flagged_points_includes_ties():
    lab = visit("lesson=subsample&psi=128")
    assert (lab.lesson.trial.caught.sum(), lab.lesson.trial.swamped.sum()) == (81, 2)
    assert "its 83 highest scores" in html(lab)

"""The paper's results, reproduced."""

import os

import numpy as np
import pytest

from iforest_lab import paper, sets


def need(name):
    if sets.SETS[name].url and not os.environ.get("IFOREST_DATA"):
        pytest.skip("set IFOREST_DATA to a folder with the sets that are not bundled")


@pytest.mark.parametrize("name", paper.REAL_SETS)
def test_the_mean_auc_of_ten_seeds_is_the_papers(name):
    need(name)
    entry = sets.SETS[name]
    assert sets.load(name).X.shape == (entry.rows, entry.columns)
    margin = 0.04 if name == "smtp" else 0.03
    assert np.mean(paper.forest_aucs(name)) == pytest.approx(entry.auc["iforest"], abs=margin)


def test_noise_drowns_mammography_and_kurtosis_restores_it():
    need("mammography")
    # With the noise, scikit-learn's mean over sixty seeds is 0.549.
    assert paper.noise_aucs("mammography") == pytest.approx([0.86, 0.55, 0.85], abs=0.02)

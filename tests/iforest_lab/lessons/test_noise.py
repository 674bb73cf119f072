import pytest

from iforest.utils.progress import finish
from iforest_lab.lessons.noise import trials as noise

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

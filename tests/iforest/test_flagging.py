import numpy as np
import pytest

from iforest import auc, far_values, flag_top


@pytest.mark.parametrize(
    ("k", "rows"), [(0, []), (1, [1]), (2, [0, 1, 3]), (3, [0, 1, 3]), (4, [0, 1, 2, 3])]
)
def test_top_k(k, rows):
    assert np.flatnonzero(flag_top([0.6, 0.9, 0.4, 0.6], k).flagged).tolist() == rows


@pytest.mark.parametrize("arguments", [{}, {"k": 1, "share": 0.1}, {"k": -1}, {"share": 10}])
def test_the_line_must_be_given_once_and_in_range(arguments):
    with pytest.raises(ValueError, match=r"k|share"):
        flag_top([0.6, 0.9], **arguments)


@pytest.mark.parametrize("seed", range(10))
def test_a_hundredfold_typo_is_far_and_ordinary_tails_are_not(seed):
    random = np.random.default_rng(seed)
    X = np.c_[random.normal(50, 9, 2000), random.exponential(5, 2000), random.integers(0, 2, 2000)]
    assert not far_values(X).any()
    X[3, 0] *= 100
    X[5, 1] = -1e308
    assert np.argwhere(far_values(X)).tolist() == [[3, 0], [5, 1]]


def test_eight_sd_is_far_and_gaussian_tails_are_not():
    X = np.random.default_rng(0).normal(size=(5000, 200))
    assert not far_values(X).any()
    X[0] = np.resize([8, -8], 200)
    assert far_values(X)[0].mean() >= 0.98


def test_long_tails_and_a_rare_yes_are_seldom_far():
    random = np.random.default_rng(0)
    assert far_values(random.lognormal(size=(5000, 200))).any(axis=0).mean() <= 0.04
    assert not far_values(np.arange(5000) % 150 == 0).any()


@pytest.mark.parametrize("bad", [np.nan, None, "no", -1, 2])
def test_auc_refuses_a_label_that_is_neither_0_nor_1(bad):
    assert auc([0.0, 1.0, 0.0], [1, 3, 2]) == 1
    with pytest.raises(ValueError, match="a label must be 0 or 1"):
        auc([0, 1, bad], [1, 3, 2])

"""What the four exercises share: they are drawn at random until one is fair to set."""

from collections.abc import Callable
from typing import SupportsFloat

from numpy.random import RandomState

from iforest_lab.messages import number, with_enough_decimals

type Link = dict[str, object]  # the fields of a lesson's link


def lesson_seed(random: RandomState) -> int:
    """One that a link can carry."""
    return int(random.randint(1_000_000))


def survives_rounding(formula: Callable[..., SupportsFloat], *inputs: float) -> bool:
    """Whether a student who keeps two decimals all along gets the result in the key."""
    return with_enough_decimals(formula, *inputs) == [number(value) for value in inputs]

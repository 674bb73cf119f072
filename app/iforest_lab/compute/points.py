"""The point sets that lessons cut up: made-up shapes, Old Faithful, and learners' own."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

import iforest_assets
from iforest import datasets
from iforest.utils.arrays import Floats, Ints, read_only
from iforest_lab.messages import number, say

SHAPES = {
    "blob": datasets.blob,
    "two_blobs": datasets.two_blobs,
    "ring": datasets.ring,
    "wave": datasets.wave,
}
DATA = [*SHAPES, "faithful"]
MIN_POINTS, MAX_POINTS = 2, 300
DECIMALS = 3  # Points are rounded, so that a link can hold them exactly.


class Frame(NamedTuple):
    """The part of the plane that is drawn."""

    low: tuple[float, float]
    high: tuple[float, float]
    axes: str  # its entry under "axes" in the catalogue
    names: tuple[str, str] = ("", "")  # of a learner's own columns
    decimals: tuple[int, int] = (2, 2)

    def name(self, column: int, length: str = "short") -> Markup:
        return say(f"axes.{self.axes}.{length}{column}", name=self.names[column])

    def written(self, value: float, column: int) -> str:
        """A value of this column, for a sentence."""
        return number(value, self.decimals[column])

    def holds(self, X: Floats) -> bool:
        """Whether all of these points are in view."""
        return bool(np.all((self.low <= X) & (self.high >= X)))

    def nearest(self, x: float, y: float) -> Floats:
        """The closest place in view."""
        rounded = round(x, self.decimals[0] + 1), round(y, self.decimals[1] + 1)
        place: Floats = np.clip(rounded, self.low, self.high)
        return place


def frame_of(data: str) -> Frame:
    """The frame of a named set. It stays put while points are moved."""
    if data == "faithful":
        return Frame((1.0, 35.0), (6.0, 105.0), "faithful")
    return Frame((-7.2, -5.4), (7.2, 5.4), "plain")


@dataclass(frozen=True, eq=False)
class Points:
    """Rows of two columns, and their frame."""

    X: Floats
    frame: Frame

    def __len__(self) -> int:
        return len(self.X)

    @property
    def outliers(self) -> Ints:
        """The few points furthest from their neighbours. The forest has no say in this."""
        return self._loneliest_first[: min(4, len(self) // 2)]

    @property
    def middle(self) -> Ints:
        """The few points with the closest neighbours."""
        return self._loneliest_first[::-1][: min(6, len(self) // 2)]

    @cached_property
    def _loneliest_first(self) -> Ints:
        x, y = (self.X / np.subtract(self.frame.high, self.frame.low)).T
        distances = np.sort(np.hypot(x - x[:, None], y - y[:, None]), axis=1)
        return np.argsort(-distances[:, 1:9].sum(axis=1).round(9), kind="stable")


@lru_cache(maxsize=64)  # A class that has the same points can then share their forests.
def named(data: str, seed: int, n: int = 30) -> Points:
    """A set by name. Old Faithful is always the same 272 eruptions."""
    X = _faithful() if data == "faithful" else SHAPES[data](n=n, seed=seed).X.round(DECIMALS)
    return Points(read_only(X), frame_of(data))


def encode(X: Floats) -> str:
    """Points as `x_y~x_y`, which a link carries unescaped."""
    pairs = X.reshape(-1, 2).tolist()
    return "~".join("_".join(f"{v:z}".removesuffix(".0") for v in pair) for pair in pairs)


def decode(text: str, frame: Frame, least: int, most: int) -> Floats:
    """The reverse of `encode`, refusing too few or too many points, or any out of view."""
    X = np.array([pair.split("_") for pair in text.split("~", most)], dtype=float)
    if X.shape[1] != 2 or not least <= len(X) <= most or not frame.holds(X):
        raise ValueError(f"expected {least} to {most} points within {frame}")
    return read_only(X if frame.axes == "own" else X.round(DECIMALS))


@cache
def _faithful() -> Floats:
    lines = iforest_assets.read("data/faithful.csv").splitlines()
    return np.loadtxt(lines, delimiter=",", skiprows=1)

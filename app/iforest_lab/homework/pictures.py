"""Where the marks of a sheet's pictures go. The templates draw them as SVG."""

from functools import cache
from typing import NamedTuple

import numpy as np
import segno
from markupsafe import Markup

from iforest import Tree
from iforest.utils.arrays import Floats

_TREE_WIDTH, _TOP, _LEVEL = 440, 14, 50
_CLOSE_UP = 64  # drawing units for each unit of the data


class Place(NamedTuple):
    node: int
    is_cut: bool
    x: float
    y: float
    parent: Place | None = None

    @property
    def answer(self) -> tuple[str, float, float]:
        """The word on the branch that leads here, and where it goes."""
        above = self.parent or self
        word, aside = ("yes", -15) if self.x < above.x else ("no", 15)
        return word, (self.x + above.x) / 2 + aside, (self.y + above.y) / 2 - 1


def tree_places(tree: Tree) -> list[Place]:
    """Leaves are evenly spaced, and a cut stands midway between its children."""
    # The two children of a node are neighbours in the record, so paths sort from left to right.
    leaves = sorted(np.flatnonzero(~tree.is_cut).tolist(), key=tree.path)
    x = {leaf: (i + 0.5) * _TREE_WIDTH / len(leaves) for i, leaf in enumerate(leaves)}
    for node in reversed(np.flatnonzero(tree.is_cut).tolist()):
        left = int(tree.left[node])
        x[node] = (x[left] + x[left + 1]) / 2
    places: list[Place] = []
    for node, depth in enumerate(tree.depth.tolist()):
        parent = places[tree.parent[node]] if node else None
        y = _TOP + depth * _LEVEL
        places.append(Place(node, bool(tree.is_cut[node]), round(x[node], 1), y, parent))
    return places


def close_up(offsets: Floats) -> list[list[float]]:
    """Around the origin, with y pointing down as it does in SVG."""
    places: list[list[float]] = (offsets * [_CLOSE_UP, -_CLOSE_UP]).round(1).tolist()
    return places


@cache  # Each is on a sheet of its own and on the page of all sheets.
def qr_code(address: str) -> Markup:
    return Markup(segno.make_qr(address, error="L").svg_inline(omitsize=True, border=2))

"""A fitted forest's record, retold as the lines of pseudocode that made and then used it."""

from collections.abc import Iterator
from typing import NamedTuple

from iforest import IsolationForest, Tree
from iforest.utils.arrays import Floats

TRAINING = "limit", "sample", "stop", "column", "threshold", "split"
SCORING = "root", "walk", "leaf", "average", "normalise"


class Moment(NamedTuple):
    """One line being carried out."""

    line: str
    tree: int
    node: int = 0
    made: tuple[int, ...] = ()  # in training: the nodes of this tree that have been split


def script(forest: IsolationForest, x: Floats) -> list[Moment]:
    """Every moment of training, then of scoring x."""
    moments = [Moment("limit", 0)]
    for number, tree in enumerate(forest.trees):
        moments += [Moment("sample", number), *_grow(tree, number, 0, [])]
    for number, tree in enumerate(forest.trees):
        path = tree.path(tree.leaves(x)[0])
        moments += [Moment("root", number), *(Moment("walk", number, node) for node in path[1:])]
        moments.append(Moment("leaf", number, path[-1]))
    return [*moments, moments[-1]._replace(line="average"), moments[-1]._replace(line="normalise")]


def _grow(tree: Tree, number: int, node: int, made: list[int]) -> Iterator[Moment]:
    if not tree.is_cut[node]:
        yield Moment("stop", number, node, tuple(made))
        return
    yield Moment("column", number, node, tuple(made))
    yield Moment("threshold", number, node, tuple(made))
    made.append(node)
    yield Moment("split", number, node, tuple(made))
    for child in tree.left[node], tree.left[node] + 1:
        yield from _grow(tree, number, int(child), made)

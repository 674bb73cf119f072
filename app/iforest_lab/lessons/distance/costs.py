"""What it costs to score all n points, by cuts and by distances."""

from typing import NamedTuple

from iforest import IsolationForest, baselines, datasets
from iforest.utils.progress import Steps, part
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.compute.timing import fit_and_score, quickest


class Cost(NamedTuple):
    """Counts are the same on every machine, so visitors can share them."""

    comparisons: int  # of a value with a threshold, or distances between two points
    memory: int  # the bytes that must be kept to score a new point


@cached_steps(256)
def cost(method: str, n: int, seed: int) -> Steps[Cost]:
    """The forest's cost includes growing it."""
    X = datasets.blob(n, seed=seed).X
    if method == "neighbours":
        return Cost(n * (n - 1), X.nbytes)
    yield 0
    forest = IsolationForest(random_state=seed).fit(X)
    comparisons = int(forest.nodes.size[forest.nodes.is_cut].sum())
    for done, tree in enumerate(forest.trees):
        yield done / forest.n_estimators
        comparisons += int(tree.depth[tree.leaves(X)].sum())
    return Cost(comparisons, memory_of(forest))


def memory_of(forest: IsolationForest) -> int:
    """All that scoring needs of a forest is the record of its nodes."""
    # A browser's Python has smaller integers, so this counts the usual 8 bytes for each number.
    return sum(8 * array.size for array in forest.nodes.arrays().values())


def times(n: int, seed: int) -> Steps[tuple[float, float]]:
    """Seconds for the forest and for distances. They vary, so they are never cached."""
    X = datasets.blob(n, seed=seed).X
    by_cuts = quickest(lambda: fit_and_score(IsolationForest(random_state=seed), X))
    _, forest = yield from part(by_cuts, 0, 0.2)
    _, rival = yield from part(quickest(lambda: baselines.nearest_steps(X)), 0.2, 1)
    return forest, rival

"""What it costs to score all n points, by cuts and by distances."""

from typing import NamedTuple

from iforest import IsolationForest, baselines, datasets
from iforest.utils.progress import Steps, part
from iforest_lab.compute.sweeps import cached_steps
from iforest_lab.compute.timing import fit_and_score, timed


class Cost(NamedTuple):
    """Comparisons are counted and seconds measured. Neither comes from a formula of growth."""

    comparisons: int  # of a value with a threshold, or distances between two points
    seconds: float


@cached_steps(256)
def cost(method: str, n: int, seed: int) -> Steps[Cost]:
    """The forest's cost includes growing it."""
    X = datasets.blob(n, seed=seed).X
    if method == "neighbours":
        _, seconds = yield from timed(baselines.nearest_steps(X))
        return Cost(n * (n - 1), seconds)
    forest = IsolationForest(random_state=seed)
    _, seconds = yield from part(timed(fit_and_score(forest, X)), 0, 0.2)
    comparisons = int(forest.nodes.size[forest.nodes.is_cut].sum())
    for done, tree in enumerate(forest.trees):
        yield 0.2 + 0.8 * done / forest.n_estimators
        comparisons += int(tree.depth[tree.leaves(X)].sum())
    return Cost(comparisons, seconds)

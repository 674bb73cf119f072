"""Running the program with one chosen line, a tree at a time, and noting what it did."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from iforest import c
from iforest.engine.node_keys import draw_samples
from iforest.utils.arrays import Floats
from iforest.utils.progress import Steps
from iforest_lab.compute.score_maps import pixel_centres
from iforest_lab.lessons.build.program import with_line
from iforest_lab.lessons.build.questions import LINES
from iforest_lab.lessons.build.readings import FRAME, PSI, TREES, readings


class Cell(NamedTuple):
    """A node of the program's tree, and its part of the plane."""

    node: Any  # a Cut or a Leaf, of the classes that this run of the program defined
    low: Floats
    high: Floats

    @property
    def is_cut(self) -> bool:
        return hasattr(self.node, "threshold")

    @property
    def is_wasted(self) -> bool:
        """Whether it is a cut that leaves every row on one side."""
        return any(getattr(side, "size", None) == 0 for side in (self.node.left, self.node.right))


@dataclass(frozen=True, eq=False)
class Run:
    scores: Floats
    map: Floats
    seen: Floats  # the rows that the first tree grew on
    first_cuts: list[Cell]  # of that tree
    cuts_by_column: list[int]  # of all the trees
    wasted: int

    @property
    def cuts(self) -> int:
        return sum(self.cuts_by_column)


def run(line: str, option: str, seed: int) -> Steps[Run]:
    """What `anomaly_scores` does with this option, in steps, and for each pixel too."""
    table = readings(seed).X
    program = with_line(line, option, table)
    xs, ys = pixel_centres(FRAME)
    h, h_map = np.empty((len(table), TREES)), np.zeros((len(ys), len(xs)))
    cuts = list[list[Cell]]()
    samples = list(draw_samples(len(table), PSI, TREES, seed))
    for i, sample in enumerate(samples):
        yield i / TREES
        # grow_forest is handed one sample at a time, so that the work can pause between trees.
        vars(program)["draw_samples"] = lambda *_, sample=sample: [sample]
        (tree,) = program.grow_forest(table, 1, PSI, seed)
        h[:, i] = [program.path_length(x, tree) for x in table.tolist()]
        cells = list(_cells(Cell(tree, np.array(FRAME.low), np.array(FRAME.high))))
        cuts.append([cell for cell in cells if cell.is_cut])
        for _, low, high in (cell for cell in cells if not cell.is_cut):
            left, right = xs.searchsorted([low[0], high[0]])
            bottom, top = ys.searchsorted([low[1], high[1]])
            h_map[bottom:top, left:right] += program.path_length((low + high) / 2, tree)

    def evaluate(name: str, **names: object) -> Floats:
        """The expression that this run has in one of the blanks."""
        code = LINES[name].options[option if name == line else "right"]
        value: Floats = eval(code, {"np": np, "c": c, "table": table, "psi": PSI, **names})
        return value

    every_cut = [cut for of_tree in cuts for cut in of_tree]
    return Run(
        scores=evaluate("score", h=h.mean(axis=1)),
        map=evaluate("score", h=h_map / TREES),
        seen=evaluate("sample", X=table, rows=samples[0][0]),
        first_cuts=cuts[0],
        cuts_by_column=[sum(int(cut.node.column == j) for cut in every_cut) for j in (0, 1)],
        wasted=sum(cut.is_wasted for cut in every_cut),
    )


def _cells(cell: Cell) -> Iterator[Cell]:
    yield cell
    if cell.is_cut:
        node, low, high = cell
        at = np.arange(2) == node.column
        threshold = min(max(node.threshold, low[node.column]), high[node.column])
        yield from _cells(Cell(node.left, low, np.where(at, threshold, high)))
        yield from _cells(Cell(node.right, np.where(at, threshold, low), high))

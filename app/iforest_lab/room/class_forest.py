"""The class as a forest: each device replays one tree of the lecturer's."""

from typing import NamedTuple

from iforest import IsolationForest, Step
from iforest.utils.arrays import Floats
from iforest_lab.compute.points import Points

KINDS = "odd", "ordinary"


class Progress(NamedTuple):
    """How far one tree has been replayed: first for the odd point, then for the ordinary one."""

    tree: int  # from 0
    paths: tuple[list[Step], list[Step]]
    presses: int

    @property
    def point(self) -> int:
        """The one that the latest cut was for, as an index of KINDS."""
        return int(self.presses > len(self.paths[0]))

    @property
    def cuts(self) -> tuple[int, int]:
        """Made so far, for each point."""
        first = min(self.presses, len(self.paths[0]))
        return first, self.presses - first

    @property
    def is_done(self) -> bool:
        return self.presses == sum(map(len, self.paths))


class ClassForest:
    """Phones report only their presses. The depths are read from the trees."""

    def __init__(self, points: Points, rows: tuple[int, int], forest: IsolationForest) -> None:
        self.points, self.rows, self._forest = points, rows, forest
        self.depths: Floats = forest.path_length_by_tree(points.X[list(rows)])  # by point and tree
        self.dealt: dict[str, Progress] = {}  # by device
        self.finished: list[int] = []  # trees, in the order in which they came in

    @property
    def gathered(self) -> Floats:
        """The depths that have come in, by point and arrival."""
        return self.depths[:, self.finished]

    def deal(self, device: str) -> None:
        """The next tree, unless the device has one or none is left."""
        number = len(self.dealt)
        if device not in self.dealt and number < self.depths.shape[1]:
            tree = self._forest.trees[number]
            odd, ordinary = (tree.trace(self.points.X[row]) for row in self.rows)
            self._note(device, Progress(number, (odd, ordinary), 0))

    def cut(self, device: str, press: int) -> None:
        """Presses are numbered, so one that is sent again after a lost connection counts once."""
        progress = self.dealt.get(device)
        if progress and not progress.is_done and press == progress.presses + 1:
            self._note(device, progress._replace(presses=press))

    def _note(self, device: str, progress: Progress) -> None:
        self.dealt[device] = progress
        if progress.is_done:
            self.finished.append(progress.tree)

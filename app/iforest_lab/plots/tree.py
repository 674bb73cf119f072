"""A tree, drawn downwards against a depth axis."""

from collections.abc import Mapping, Sequence

import numpy as np

from iforest.engine.record import Nodes
from iforest.utils.arrays import Bools, Floats, Ints
from iforest_lab.messages import label
from iforest_lab.plots import theme
from iforest_lab.plots.marks import TAG, Marks, add_grid, blank_plot, count_axis, span, text_marks

MAX_TIPS = 44  # more than this would merge into a smear


def fold(tree: Nodes, path: Sequence[int]) -> tuple[Bools, Bools]:
    """Which nodes are drawn, and which of those are tips: leaves, or branches folded up.

    The path is always open. After it come the largest branches, for as long as there is room.
    """
    cuts = np.flatnonzero(tree.is_cut)
    on_path = np.isin(cuts, path)
    opened = np.zeros(len(tree), dtype=bool)
    opened[cuts[np.lexsort((-tree.size[cuts], ~on_path))][: max(MAX_TIPS - 1, len(path))]] = True
    drawn = opened[tree.parent] | (tree.depth == 0)
    return drawn, drawn & ~opened


def layout(tree: Nodes, tips: Bools) -> tuple[Floats, Floats]:
    """Each node's x, with the tips a unit apart, and the depth of the deepest leaf below it."""
    cuts = [(int(node), int(tree.left[node])) for node in np.flatnonzero(tree.is_cut)]
    width, deepest = tips.astype(float), tree.depth.astype(float)
    for node, left in reversed(cuts):
        width[node] += width[left] + width[left + 1]
        deepest[node] = max(deepest[left], deepest[left + 1])
    x = np.zeros(len(tree))
    for node, left in cuts:
        x[left], x[left + 1] = x[node], x[node] + width[left]
    for node, left in reversed(cuts):
        if not tips[node]:
            x[node] = (x[left] + x[left + 1]) / 2
    return x, deepest


class TreePlot:
    """Circles are cuts, squares are leaves and wedges are folded branches."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot()
        axis = count_axis(plot, label("plot.depth"))
        add_grid(plot, axis)
        ends = "x0 y0 x1 y1"
        self._limit = Marks(plot, "HSpan", "y", line_color=theme.MUTED, line_dash=[4, 4])
        self._wedges = Marks(plot, "VArea", "x y1 y2", fill_color=theme.RULE)
        self._edges = Marks(plot, "Segment", ends, line_color=theme.FAINT, line_width=1.3)
        self.nodes = Marks(plot, "Scatter", "x y id marker size fill_color", line_color=theme.CARD)
        self._path = Marks(
            plot, "Line", "x y", line_color=theme.CUT, line_width=3.5, line_join="round"
        )
        self._lit = Marks(plot, "Scatter", "x y marker size fill_color", line_color=theme.CARD)
        self._ring = Marks(
            plot,
            "Scatter",
            "x y",
            size=19,
            fill_color=None,
            line_color=theme.ORDINARY,
            line_width=2.5,
        )
        self._labels = text_marks(plot, "x y text background_fill_color", **TAG)
        self._laid_out: tuple[Nodes, list[int]] | None = None
        self._nodes_shown: object = None

    def show(
        self,
        tree: Nodes,
        path: Sequence[int],
        lit: int,
        *,
        star: bool = True,
        grown: Bools | None = None,
        ringed: int | None = None,
        labels: Mapping[int, str] | None = None,
        height_limit: int | None = None,
    ) -> None:
        """Light the first `lit` edges of `path`. While training, only `grown` nodes are drawn."""
        if self._laid_out != (tree, list(path)):
            self._laid_out = tree, list(path)
            self._drawn, self._tips = fold(tree, path)
            self._x, self._deepest = layout(tree, self._tips)
        x, y, n_tips = self._x, tree.depth, self._tips.sum()
        bottom = max(height_limit or tree.height, 1)
        span(self.plot, (-0.9, n_tips - 0.1), (bottom * 1.06 + 0.1, -bottom * 0.05 - 0.1))
        self._limit.show(y=[height_limit] if height_limit else [])

        node = np.flatnonzero(self._drawn if grown is None else self._drawn & grown)
        if self._nodes_shown != (shown := (self._laid_out, node.tolist())):
            self._nodes_shown = shown
            self._show_nodes(tree, node)

        walked = list(path[: lit + 1])
        self._path.show(x=x[walked], y=y[walked])
        marked = walked + list(path[-1:]) * star
        is_star = np.arange(len(marked)) >= len(walked)
        self._lit.show(
            x=x[marked],
            y=y[marked],
            marker=np.where(is_star, "star", "circle"),
            size=np.where(is_star, 20, 10),
            fill_color=np.where(is_star, theme.ODD, theme.CUT),
        )
        ring = [] if ringed is None else [ringed]
        self._ring.show(x=x[ring], y=y[ring])
        named = list(labels or ())
        self._labels.show(
            x=x[named],
            y=y[named],
            text=list((labels or {}).values()),
            background_fill_color=[theme.CUT if n in walked else theme.POINT for n in named],
        )

    def _show_nodes(self, tree: Nodes, node: Ints) -> None:
        x, y = self._x, tree.depth
        parent, is_leaf = tree.parent[node], ~tree.is_cut[node]
        self._edges.show(x0=x[parent], y0=y[parent], x1=x[node], y1=y[node])
        self.nodes.show(
            x=x[node],
            y=y[node],
            id=node,
            marker=np.where(is_leaf, "square", "circle"),
            size=np.where(is_leaf, 9, 7) - 2 * (self._tips.sum() > 34),
            fill_color=np.where(is_leaf, theme.POINT, theme.FAINT),
        )
        folded = node[self._tips[node] & ~is_leaf]
        self._wedges.show(
            x=(x[folded, None] + [-0.45, 0, 0.45]).ravel(),
            y1=self._deepest[folded].repeat(3),
            y2=np.c_[self._deepest[folded], y[folded], self._deepest[folded]].ravel(),
        )

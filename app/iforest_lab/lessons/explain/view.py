"""The scores with their line, the chosen row among the others, and its way down one tree."""

from typing import Any

import numpy as np

from iforest.utils.arrays import Bools, Floats, Ints
from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.episodes import Timeline
from iforest_lab.findings.explanation import Explanation
from iforest_lab.findings.ranking import Ranking
from iforest_lab.lessons.explain.state import Explain
from iforest_lab.messages import label
from iforest_lab.plots import theme
from iforest_lab.plots.marks import Marks, add_axis, blank_plot, name_ticks, span, text_marks
from iforest_lab.plots.models import Model
from iforest_lab.plots.pointer import listen
from iforest_lab.plots.tree import TreePlot

MAX_DOTS = 1500


class Scores:
    """Heights are square roots of the counts, or the few flagged rows would not show."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot(min_border_top=0, min_border_bottom=0)
        add_axis(plot, "below")
        self._bars = Marks(
            plot, "Quad", "left right top fill_color", bottom=0, line_color=theme.FAINT
        )
        self._flagged = Marks(
            plot, "VStrip", "x0", x1=2, fill_color=theme.ODD, fill_alpha=0.1, line_color=None
        )
        self._line = Marks(plot, "VSpan", "x", line_color=theme.ODD, line_width=2)
        self._row = Marks(
            plot,
            "Scatter",
            "x",
            y=0.55,
            marker="star",
            size=17,
            fill_color=theme.CUT,
            line_color=theme.CARD,
        )
        self._label = text_marks(plot, size=11, text_color=theme.CUT)
        self._drawn: Ranking | None = None
        listen(plot, None, click="move_line")

    def show(self, findings: Findings, explanation: Explanation) -> None:
        if self._drawn is not findings.ranking:
            self._drawn, scores = findings.ranking, findings.ranking.scores
            ends = findings.score_range
            counts, edges = np.histogram(scores, 44, ends)
            bar = np.flatnonzero(counts)
            self._bars.show(
                left=edges[bar],
                right=edges[bar + 1],
                top=np.maximum(np.sqrt(counts[bar] / counts.max()), 0.06),
                fill_color=theme.score_colours(edges[bar] / 2 + edges[bar + 1] / 2),
            )
            span(self.plot, ends, (0, 1.05))
        self._flagged.show(x0=findings.line)
        self._line.show(x=findings.line)
        self._row.show(x=explanation.score)
        self._label.show(x=explanation.score, y=0.88, text=label("why.this"))


class RowMarks:
    """Rows that can be clicked, and a star on the chosen one."""

    def __init__(self, plot: Model, size: int = 6) -> None:
        self._size = size
        self._dots = Marks(
            plot, "Scatter", "x y id marker size fill_color", fill_alpha=0.6, line_color=None
        )
        star: dict[str, Any] = {
            "marker": "star",
            "size": 24,
            "fill_color": theme.CUT,
            "line_color": theme.CARD,
        }
        self._chosen = Marks(plot, "Scatter", "x y", **star)
        listen(plot, self._dots, click="choose")

    def show(self, rows: Ints, places: Floats, flagged: Bools, chosen: Floats) -> None:
        self._dots.show(
            x=places[:, 0],
            y=places[:, 1],
            id=rows,
            marker=np.where(flagged, "triangle", "circle"),
            size=np.where(flagged, 2 * self._size - 1, self._size),
            fill_color=np.where(flagged, theme.ODD, theme.POINT),
        )
        self._chosen.show(x=chosen[0], y=chosen[1])


class Scatter:
    """The row's two main columns. With only one column, the score takes the second axis."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot(outlined=True)
        # Labels along the axis keep its width, so that another row needs no new layout.
        self._axes = [
            add_axis(plot, side, ticks=4, major_label_orientation="parallel")
            for side in ("below", "left")
        ]
        self._healthy = Marks(
            plot, "Scatter", "x y", size=6, fill_color=None, line_color=theme.ORDINARY
        )
        self._rows = RowMarks(plot)

    def show(self, findings: Findings, explanation: Explanation) -> None:
        ranking, pair = findings.ranking, explanation.two_to_plot
        features = [ranking.features[j] for j in pair]
        some = np.arange(0, len(ranking.table), -(-len(ranking.table) // MAX_DOTS))
        rows = np.union1d(some, findings.order.rows[: min(findings.count, MAX_DOTS // 3)])
        places = np.c_[*(feature.known[rows] for feature in features), ranking.scores[rows]]
        places = np.c_[places, places][:, :2]
        rows, places = (a[~np.isnan(places).any(axis=1)] for a in (rows, places))
        star = np.resize(np.r_[explanation.x[pair], explanation.score], 2)
        names = [feature.title for feature in features] + [label("plot.score")] * 2
        healthy = np.empty((0, 2))
        if ranking.case.reference and len(pair) == 2:
            step = len(ranking.case.reference) // MAX_DOTS + 1
            healthy = np.column_stack([feature.baseline[::step] for feature in features])
            healthy = healthy[~np.isnan(healthy).any(axis=1)]
        self._healthy.show(x=healthy[:, 0].clip(-1e31, 1e31), y=healthy[:, 1].clip(-1e31, 1e31))

        # Far values in other rows are cut off, so that they do not squeeze this row's picture.
        ends = []
        for axis, name, values, own in zip(
            self._axes, names, np.r_[places, healthy, [star]].T, star, strict=False
        ):
            low, high = np.quantile(values.clip(-1e30, 1e30), [0.01, 0.99])
            near = values[(values >= 2 * low - high) & (values <= 2 * high - low)]
            low, high = np.clip(
                [min(near.min(initial=low), own), max(near.max(initial=high), own)], -1e30, 1e30
            )
            margin = 0.06 * (high - low) or 1
            ends.append((low - margin, high + margin))
            axis.axis_label = name
        span(self.plot, *ends)
        self._rows.show(
            rows, places.clip(-1e31, 1e31), findings.flagged[rows], star.clip(-1e30, 1e30)
        )


class OverTime:
    """Each row's score at its time, with the episodes shaded."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot(outlined=True, min_border_right=34)
        self._axis = add_axis(plot, "below", ticks=[0])
        self._score_axis = add_axis(plot, "left", ticks=4)
        shade: dict[str, Any] = {"fill_color": theme.ODD, "fill_alpha": 0.12, "line_color": None}
        self._episodes = Marks(plot, "VStrip", "x0 x1", **shade)
        self._line = Marks(plot, "HSpan", "y", line_color=theme.ODD, line_width=2)
        self._rows = RowMarks(plot, size=4)

    def show(self, findings: Findings, timeline: Timeline, explanation: Explanation) -> None:
        scores, rows = findings.ranking.scores, findings.outline
        spans = [
            timeline.along(episode.rows[[0, -1]]) for episode in findings.ranked_episodes[:200]
        ]
        starts, ends = np.reshape(spans, (-1, 2)).T
        self._episodes.show(x0=starts - 0.003, x1=ends + 0.003)
        self._line.show(y=findings.line)
        star = np.r_[
            np.nan_to_num(timeline.along(np.array([explanation.row])), nan=-1), explanation.score
        ]
        self._rows.show(
            rows, np.c_[timeline.along(rows), scores[rows]], findings.flagged[rows], star
        )
        ticks = timeline.ticks(3)
        name_ticks(self._axis, ticks)
        self._score_axis.axis_label = label("plot.score")
        span(self.plot, (-0.02, 1.02), findings.score_range)


class ExplainView:
    def __init__(self) -> None:
        self._scores, self._scatter, self._tree = Scores(), Scatter(), TreePlot()
        self._over_time = OverTime()
        self._ranking: Ranking | None = None
        self.plots = {
            "scores": self._scores.plot,
            "scatter": self._scatter.plot,
            "time": self._over_time.plot,
            "tree": self._tree.plot,
        }

    def draw(self, lesson: Explain) -> None:
        if not lesson.ranking:
            return
        self._scores.show(lesson.findings, lesson.shown)
        # A plot's first drawing is its slowest, so it is not left to the click that shows it.
        is_new, self._ranking = self._ranking is not lesson.ranking, lesson.ranking
        if is_new or lesson.tab == "columns":
            self._scatter.show(lesson.findings, lesson.shown)
        if lesson.tab == "time" and lesson.timeline:
            self._over_time.show(lesson.findings, lesson.timeline, lesson.shown)
        if is_new or lesson.tab == "replay":
            tree, _ = lesson.replay
            self._tree.show(tree, tree.path(tree.leaves(lesson.shown.seen)[0]), lesson.cut)

"""The second scene: what one tree sees, what the forest flags, and AUC against psi."""

import numpy as np

from iforest_lab.lessons.subsample.state import Subsample
from iforest_lab.lessons.subsample.trials import FRAME, N, Outcome
from iforest_lab.messages import label
from iforest_lab.plots import theme
from iforest_lab.plots.marks import TAG, Marks, add_axis, blank_plot, span, text_marks
from iforest_lab.plots.models import Model
from iforest_lab.plots.plane import Dots, Plane, ScoreMap


class WholeDataPlots:
    def __init__(self) -> None:
        seen, judged = Plane(axes=False), Plane(axes=False)
        seen.frame(FRAME)
        judged.frame(FRAME)
        self._seen_normal = Dots(seen, "size", marker="square", fill_alpha=0.55, line_color=None)
        self._seen_odd = Dots(seen, size=7, fill_color=theme.ODD, line_color=None)
        self._seen_counts = text_marks(
            seen.plot, "x y text y_offset", background_fill_color=theme.ODD, **TAG
        )

        self._map = ScoreMap(judged)
        self._normal = Dots(
            judged,
            overlay=True,  # They are thousands, and the same at every psi.
            marker="square",
            size=2.5,
            fill_color=theme.INK,
            fill_alpha=0.35,
            line_color=None,
        )
        self._false_alarms = Dots(judged, "size", marker="diamond", fill_color=theme.CUT)
        self._caught = Dots(judged, size=10, fill_color=theme.CAUGHT, line_width=0.5)
        self._missed = Dots(judged, marker="x", size=10, line_color=theme.ODD, line_width=2.5)
        # The clusters are too tight to show their members, so a ring shows the share of each.
        self._rings = Marks(
            judged.plot,
            "AnnularWedge",
            "x y start_angle end_angle fill_color",
            inner_radius={"value": 21, "units": "screen"},
            outer_radius={"value": 31, "units": "screen"},
            line_color=theme.CARD,
        )
        self._counts = text_marks(judged.plot, "x y text y_offset background_fill_color", 15, **TAG)

        curve = blank_plot(x_scale=Model("LogScale"), min_border_right=18)
        add_axis(curve, "below", label("subsample.psi_axis"), ticks=[4, 16, 64, 256, 1024, N])
        add_axis(curve, "left", "AUC", ticks=4)
        self._line = Marks(curve, "Line", "x y", line_color=theme.INK, line_width=2)
        self._tried = Marks(curve, "Scatter", "x y size fill_color", line_color=theme.CARD)
        self._paper = Marks(
            curve,
            "Scatter",
            "x y",
            marker="square",
            size=10,
            fill_color=theme.ODD,
            line_color=theme.CARD,
        )

        self._drawn: Outcome | None = None
        self.plots = {"seen": seen.plot, "judged": judged.plot, "curve": curve}

    def draw(self, lesson: Subsample) -> None:
        if self._drawn is not lesson.outcome:
            self._drawn = lesson.outcome
            self._draw_trial(lesson)

        tried = lesson.curve | {lesson.psi: lesson.trial.auc}
        psi, auc = np.transpose(sorted(tried.items()))
        here = psi == lesson.psi
        self._line.show(x=psi, y=auc)
        self._tried.show(
            x=psi,
            y=auc,
            size=np.where(here, 15, 6),
            fill_color=np.where(here, theme.CUT, theme.INK),
        )
        quoted = lesson.PAPER_AUC if lesson.preset == "paper" else ()
        x, y = np.reshape(quoted, (-1, 2)).T
        self._paper.show(x=x, y=y)
        # The plunge at the least psi would flatten the rest, so it is in view only when chosen.
        in_view = here | (psi > lesson.SIZES[0])
        lowest = min(0.6 if quoted else 0.94, 1 - 1.15 * (1 - auc[in_view].min()))
        span(self.plots["curve"], (1.5, N * 1.35), (lowest, 1 + (1 - lowest) / 12))

    def _draw_trial(self, lesson: Subsample) -> None:
        (X, is_anomaly), trial, outcome = lesson.data, lesson.trial, lesson.outcome
        sampled = np.isin(np.arange(N), trial.sample)
        self._seen_normal.at(X[sampled & ~is_anomaly], size=4 if lesson.psi <= 512 else 2.5)
        self._seen_odd.at(X[sampled & is_anomaly])
        self._map.show(trial.map, FRAME)
        self._normal.at(X[~is_anomaly])
        alarms = X[outcome.false_alarms]
        self._false_alarms.at(alarms, size=14 if len(alarms) <= 200 else 8)
        self._caught.at(X[outcome.caught])
        self._missed.at(X[outcome.missed])

        clusters = np.array([is_anomaly & (X[:, 0] < 0), is_anomaly & (X[:, 0] > 0)])
        x, y = np.transpose([X[cluster].mean(axis=0) for cluster in clusters])
        size, seen, caught = (
            (clusters & rows).sum(axis=1) for rows in (True, sampled, outcome.caught)
        )
        self._seen_counts.show(
            x=x,
            y=y,
            y_offset=[-22, 22],
            text=[label("subsample.n.anomalies", count=n) for n in seen],
        )

        top, border = (
            np.full(2, np.pi / 2),
            np.pi / 2 + 2 * np.pi * (caught / size).clip(1e-4, 1 - 1e-4),
        )
        self._rings.show(
            x=np.tile(x, 2),
            y=np.tile(y, 2),
            start_angle=np.r_[top, border],
            end_angle=np.r_[border, top + 2 * np.pi],
            fill_color=np.repeat([theme.CAUGHT, theme.ODD], 2),
        )
        self._counts.show(
            x=x,
            y=y,
            y_offset=[-46, 46],
            text=[
                label("subsample.cluster", caught=c, size=n)
                for c, n in zip(caught, size, strict=True)
            ],
            background_fill_color=np.where(2 * caught >= size, theme.CAUGHT, theme.ODD),
        )

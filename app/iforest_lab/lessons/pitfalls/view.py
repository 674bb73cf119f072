"""The experiment's points, and its figures at every stop of the knob."""

import numpy as np

from iforest_lab.lessons.pitfalls.experiments import FRAME, Scene
from iforest_lab.lessons.pitfalls.state import Pitfalls
from iforest_lab.messages import label, number, trimmed
from iforest_lab.plots import theme
from iforest_lab.plots.curves import PAIR, Curve, Curves
from iforest_lab.plots.marks import TAG, text_marks
from iforest_lab.plots.plane import Dots, Plane, ScoreMap, picked_point


class PitfallsView:
    def __init__(self) -> None:
        plane = self._plane = Plane()
        self._map = ScoreMap(plane)
        self._dots = Dots(plane, size=4, fill_color=theme.INK, fill_alpha=0.45, line_color=None)
        self._flagged = Dots(plane, marker="diamond", size=11, fill_color=theme.CUT, line_width=0.5)
        self._star = picked_point(plane)
        self._note = text_marks(
            plane.plot,
            anchor="center_right",
            x_offset=12,
            y_offset=-26,
            **TAG,
            background_fill_color=theme.ODD,
        )
        self._chart = Curves(*PAIR)
        self.plots = {"scene": plane.plot, "chart": self._chart.plot}

    def draw(self, lesson: Pitfalls) -> None:
        self._draw_scene(lesson, lesson.scene or Scene(np.empty((0, 2)), {}, frame=FRAME))

        belief, scenes = lesson.current, lesson.scenes
        curves = [
            Curve(list(scenes), [scene.figures[name] for scene in scenes.values()])
            for name in belief.charted
        ]
        decimals = belief.decimals(belief.charted[0])
        # A least range keeps a flat curve looking flat.
        usual = [0.55, 0.75] if decimals >= 2 else [0, 20]
        self._chart.axes(
            ("", ""),  # The knob and the figures beside the chart name its axes.
            {stop: lesson.stop_name(stop) for stop in range(len(belief.stops))},
            np.hstack([usual, *(curve.y for curve in curves)]),
            margin=0.07,
        )
        self._chart.show(*curves, at=lesson.stop, spell=lambda y: number(y, decimals))

    def _draw_scene(self, lesson: Pitfalls, scene: Scene) -> None:
        flagged = np.zeros(len(scene.X), dtype=bool) if scene.flagged is None else scene.flagged
        self._plane.frame(scene.frame)
        self._map.show(scene.map if lesson.revealed else None, scene.frame)
        self._dots.at(scene.X[~flagged])
        self._flagged.at(scene.X[flagged])

        star = np.reshape(scene.star or [], (-1, 2))
        place = np.minimum(star, np.subtract(scene.frame.high, 0.4))
        self._star.at(place)
        note = ""
        if (place != star).any():
            note = label("pitfalls.off_plot", x=trimmed(star[0, 0]))
        elif scene.star and lesson.belief == "copies":
            note = label("pitfalls.copies", count=lesson.current.stops[lesson.stop])
        x, y = place[: bool(note)].T
        self._note.show(x=x, y=y, text=[note] * len(x))

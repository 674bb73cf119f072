"""The series above the three detectors' scores, and the rows as the detectors see them."""

import numpy as np

from iforest.streaming.traffic import Event
from iforest.utils.arrays import Floats
from iforest_lab.lessons.streams.detectors import DETECTORS, Run
from iforest_lab.lessons.streams.labels import place_names
from iforest_lab.lessons.streams.state import Streams
from iforest_lab.messages import label, number, say
from iforest_lab.plots import theme
from iforest_lab.plots.marks import TAG, Marks, add_axis, blank_plot, name_ticks, span, text_marks

# One plot holds four lanes, so that a step repaints one overlay. From the top: floor and height.
_FLOORS, _HEIGHTS = np.array([69.0, 46, 23, 0]), np.array([25.0, 16, 16, 16])
_TOP, _BOX = 94, "left right bottom top"
_LINE = 14  # pixels: names stand in the border, where a short plot cannot squeeze them together
_RECENT_ROWS = 240


def _in_lane(lane: int, values: Floats, among: Floats) -> Floats:
    low, high = (np.nanmin(among), np.nanmax(among)) if len(among) else (0, 1)
    y: Floats = _FLOORS[lane] + _HEIGHTS[lane] * (0.06 + 0.88 * (values - low) / (high - low or 1))
    return y


def _colour(lesson: Streams, event: Event) -> str:
    """An event that is not counted is grey."""
    trials = lesson.tally.trials if lesson.tally else []
    return theme.MUTED if any(t.event == event and t.excuse for t in trials) else theme.ODD


class _Lanes:
    """The whole run is drawn once. A curtain hides what has not arrived yet."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot(min_border_left=46, min_border_top=2 * _LINE + 4)
        add_axis(plot, "below", label("streams.days"), whole=True)
        self._ticks = add_axis(plot, "left", ticks=[], axis_line_color=None)
        self._events = Marks(plot, "Quad", f"{_BOX} fill_color", fill_alpha=0.13, line_color=None)
        self._curves = [
            Marks(plot, "Line", "x y", line_color=colour, line_width=1.4, line_join="round")
            for colour in (theme.INK, *[theme.POINT] * len(DETECTORS))
        ]
        self._lines = Marks(plot, "HSpan", "y", line_color=theme.MUTED, line_dash=[4, 4])
        self._false = Marks(
            plot, "Scatter", "x y", marker="x", size=6, line_color=theme.ODD, line_width=1.6
        )
        self._true = Marks(
            plot, "Scatter", "x y", size=9, fill_color=theme.CAUGHT, line_color=theme.CARD
        )
        self._refits = Marks(
            plot,
            "Scatter",
            "x y",
            marker="triangle",
            size=13,
            fill_color=theme.CUT,
            line_color=None,
        )
        self._moving = Marks(
            plot, "Quad", f"{_BOX} fill_color fill_alpha", overlay=True, line_color=None
        )
        self._names = text_marks(
            plot, "x y y_offset text text_color", overlay=True, text_font_style="bold"
        )
        self._unknown = text_marks(plot, size=22, overlay=True, text_color=theme.MUTED)
        self._titles = text_marks(
            plot,
            "x y y_offset text",
            size=13,
            overlay=True,
            text_align="left",
            text_font_style="bold",
            x_offset=2,
        )
        self._drawn: object = None
        self._scored: object = None

    def draw(self, lesson: Streams) -> None:
        per_day, end = lesson.source.steps_a_day, lesson.entry.rows / lesson.source.steps_a_day
        cancelled = lesson.experiment.cancelled
        if self._drawn != (state := (lesson.setup, lesson.here, lesson.run, cancelled)):
            self._drawn = state
            span(self.plot, (0, end), (-1, _TOP))
            self._draw_series(lesson)
            # An injected event leaves the past as it was, so the old scores can stay meanwhile.
            if lesson.run or cancelled or self._scored != lesson.setup._replace(injected=""):
                self._scored = lesson.setup._replace(injected="")
                self._draw_run(lesson, lesson.run)

        self._name_events(lesson)
        now, shown = np.array([lesson.step, lesson.scores_shown]) / per_day * lesson.here
        start, stop = np.transpose(lesson.memories) / per_day * lesson.here
        self._moving.show(
            left=[now, shown, now, *start],
            right=[2 * end, now, now + end / 600, *stop],
            bottom=[-1, -1, -1, *_FLOORS[1:]],
            top=[_TOP + 1, _FLOORS[0], _TOP, *(_FLOORS + _HEIGHTS)[1:]],
            fill_color=[theme.CARD, theme.FADE, theme.CUT, *[theme.ORDINARY] * len(start)],
            fill_alpha=[1, 1, 1, *[0.15] * len(start)],
        )
        middles = (_FLOORS + _HEIGHTS / 2)[1:]
        self._unknown.show(x=(shown + now) / 2, y=middles if shown < now else [], text="?")

    def _name_events(self, lesson: Streams) -> None:
        steps, title = lesson.entry.rows, say(f"streams.unit.{lesson.data}")
        names = place_names(
            lesson.events, steps, lambda kind: len(say(f"streams.kind.{kind}")), len(title)
        )
        self._names.show(
            x=[name.middle * steps / lesson.source.steps_a_day for name in names],
            y=_TOP,
            y_offset=[-8 - _LINE * name.line for name in names],
            text=[label(f"streams.kind.{name.event.kind}") for name in names],
            text_color=[_colour(lesson, name.event) for name in names],
        )

    def _draw_series(self, lesson: Streams) -> None:
        (values, events), per_day = lesson.series, lesson.source.steps_a_day
        x = (np.arange(len(values)) + 0.5) / per_day
        self._curves[0].show(x=x, y=_in_lane(0, values, values))
        start, stop = np.reshape([event[1:] for event in events], (-1, 2)).T / per_day
        colours = [_colour(lesson, event) for event in events]
        self._events.show(left=start, right=stop, bottom=-1, top=_TOP, fill_color=colours)
        titles = [f"streams.unit.{lesson.data}", *(f"streams.detector.{d}" for d in DETECTORS)]
        self._titles.show(
            x=0,
            y=_FLOORS + _HEIGHTS,
            y_offset=[-8 - _LINE, -7, -7, -7],
            text=list(map(label, titles)),
        )

    def _draw_run(self, lesson: Streams, run: Run | None) -> None:
        values, per_day = lesson.series.values, lesson.source.steps_a_day
        ends = np.array([values.min(), values.max()] if len(values) else [])
        ticks = dict(zip(_in_lane(0, ends, values), (number(v, 0) for v in ends), strict=True))
        if run is None or (tally := lesson.tally) is None:
            for marks in *self._curves[1:], self._lines, self._true, self._false, self._refits:
                marks.show()
        else:
            x = (np.arange(len(values)) + 0.5) / per_day
            y = np.array([_in_lane(i, s, s) for i, s in enumerate(np.c_[run.scores, run.lines], 1)])
            y, lines = y[:, :-1], y[:, -1]
            for curve, scores in zip(self._curves[1:], y, strict=True):
                curve.show(x=x[~np.isnan(scores)], y=scores[~np.isnan(scores)])
            self._lines.show(y=lines)
            for marks, steps in (self._true, tally.labelled), (self._false, ~tally.labelled):
                lane, step = np.nonzero(run.alarms & steps)
                marks.show(x=x[step], y=y[lane, step])
            self._refits.show(x=[refit.step / per_day for refit in run.refits], y=_FLOORS[1] - 0.5)
            ticks |= dict(zip(lines, map(number, run.lines), strict=True))
        name_ticks(self._ticks, {round(float(at), 2): text for at, text in ticks.items()})


class _Rows:
    """The latest rows, with no time axis: all that a detector has to go on."""

    def __init__(self) -> None:
        plot = self.plot = blank_plot(outlined=True, min_border_top=20)
        self._axis = add_axis(plot, "below", ticks=3)
        self._dots = Marks(
            plot, "Scatter", "x y marker size fill_color fill_alpha", line_color=None
        )
        self._leader = Marks(plot, "Segment", "x0 y0 x1 y1", line_color=theme.ODD)
        self._flat = text_marks(
            plot, "x y text anchor", overlay=True, background_fill_color=theme.ODD, **TAG
        )
        self._drawn: object = None

    def draw(self, lesson: Streams) -> None:
        # While playing it follows a day behind at most, which keeps a step cheap.
        step = lesson.step - lesson.step % lesson.source.steps_a_day * lesson.running
        if self._drawn == (state := (lesson.setup, lesson.here, step)):
            return
        self._drawn, lag = state, lesson.setup.lag
        at = np.arange(max(step - _RECENT_ROWS, lag), step if lesson.here else 0)
        rows, paired = lesson.rows[at - lag], lesson.features == "shingles"
        # One column is scattered upwards only so that its dots do not hide one another.
        x, y = rows[:, -1], rows[:, -1 - (lag + 1) // 2] if paired else at * 0.618 % 1
        odd, flat = np.zeros((2, len(at)), dtype=bool)
        for kind, start, stop in lesson.events:
            odd |= (start <= at) & (at < stop + lag)
            flat |= (start + lag <= at) & (at < stop) & (kind == "outage")
        self._dots.show(
            x=x,
            y=y,
            marker=np.where(odd, "diamond", "circle"),
            size=np.where(odd, 10, 5),
            fill_color=np.where(odd, theme.ODD, theme.POINT),
            fill_alpha=np.where(odd, 0.9, 0.5),
        )
        (left, right), (bottom, top) = _with_margin(x), _with_margin(y.astype(float))
        span(self.plot, (left, right), (bottom, top))
        tagged = x[flat][-1:]
        self._leader.show(x0=tagged, y0=y[flat][-1:], x1=tagged, y1=top)
        self._flat.show(
            x=tagged,
            y=top,
            text=label("streams.kind.outage"),
            anchor=np.where(tagged < left + (right - left) / 8, "bottom_left", "bottom_center"),
        )
        self._axis.axis_label = label(f"streams.axis.{lesson.features}", count=(lag + 1) // 2)


def _with_margin(values: Floats) -> tuple[float, float]:
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    margin = (high - low) * 0.06 or 1
    return low - margin, high + margin


class StreamsView:
    def __init__(self) -> None:
        self._lanes, self._rows = _Lanes(), _Rows()
        self.plots = {"lanes": self._lanes.plot, "rows": self._rows.plot}

    def draw(self, lesson: Streams) -> None:
        self._lanes.draw(lesson)
        self._rows.draw(lesson)

"""Points that the learner brings or moves, which follow them from lesson to lesson."""

from typing import Any, ClassVar

import param

from iforest.utils.progress import finish
from iforest_lab.compute import own_points
from iforest_lab.compute.points import DATA, MAX_POINTS, Points
from iforest_lab.messages import Notice, RefusalError, trimmed
from iforest_lab.tables.reading import read_table
from iforest_lab.tables.source import Source
from iforest_lab.tables.table import Table
from iforest_lab.ui.lesson import TRANSIENT, Lesson, action, choice, derived_from

OWN = "x_name", "y_name", "own"
MAX_PASTED = 200_000  # characters
_MAX_UNDO = 100


class OwnPointsLesson(Lesson):
    """What the learner has made is never lost to one click: Undo and Back both bring it back."""

    EDITS: ClassVar[set[str]] = set()  # actions that change the points a little at a time

    x_name = param.String(default="")
    y_name = param.String(default="")
    own = param.String(default="", doc="Two corners of the frame, and then the points.")
    data = choice(DATA)
    x_column = param.Integer(default=0, precedence=TRANSIENT)
    y_column = param.Integer(default=0, precedence=TRANSIENT)

    table: Table | None = None  # to choose two columns from

    def __init__(self, **settings: object) -> None:
        self.past: list[dict[str, object]] = []
        self._dragged: object = None
        super().__init__(**settings)

    @derived_from(*OWN)
    def own_points(self) -> Points:
        return own_points.decode(self.own, (self.x_name, self.y_name))

    @property
    def handiwork(self) -> str:
        """The points on show, if the learner has brought or changed them."""
        return str(self.own) if self.data == "own" else ""

    @property
    def columns(self) -> dict[int, str]:
        """The names of those that could be chosen."""
        return own_points.number_columns(self.table) if self.table else {}

    def link_fields(self) -> dict[str, object]:
        """A link holds the learner's points only while it shows them."""
        fields = super().link_fields().items()
        return {name: value for name, value in fields if self.data == "own" or name not in OWN}

    def act(self, name: str, *arguments: object) -> Lesson | None:
        if name in self.PASSIVE or name == "undo":
            return super().act(name, *arguments)
        before, handiwork = self._snapshot(), self.handiwork
        sequel = super().act(name, *arguments)
        dragged = arguments[0] if name == "drag" else None
        if self.handiwork != handiwork and (dragged is None or dragged != self._dragged):
            self._remember(before, is_set_aside=bool(handiwork) and name not in self.EDITS)
        self._dragged = dragged
        return sequel

    def afresh(self) -> Lesson:
        fresh = type(self)()
        fresh.past, fresh.history_entry, fresh.table = self.past, self.history_entry, self.table
        if self.handiwork:
            fresh._remember(self._snapshot(), is_set_aside=True)
        return fresh

    def leave(self, carried: dict[str, Any]) -> None:
        carried["points"] = {name: getattr(self, name) for name in OWN}, self.data == "own"

    def arrive(self, carried: dict[str, Any]) -> None:
        if "table" in carried:
            self._offer(carried["table"])
        own, is_shown = carried.get("points", ({}, False))
        if own.get("own"):
            before, handiwork = self._snapshot(), self.handiwork
            self.set_up(**own, data="own" if is_shown else self.data)
            if before["data"] != "own" and handiwork and is_shown:
                self._remember(before, is_set_aside=True)

    @action
    def undo(self) -> None:
        if self.past:
            self.set_up(**self.past.pop())
            self._dragged = None

    @action
    def paste(self, text: str) -> None:
        """Take the first two columns of numbers, and offer any others."""
        if len(text) > MAX_PASTED:
            raise RefusalError("own.too_long", most=trimmed(MAX_PASTED))
        table = finish(read_table(Source("pasted", text.encode(), limits=self.limits)))
        if len(own_points.number_columns(table)) < 2:
            raise RefusalError("own.two_columns")
        self._offer(table)
        self.use_columns()

    @action
    def choose_column(self, axis: str, place: str) -> None:
        if axis in ("x", "y") and place in map(str, self.columns):
            setattr(self, f"{axis}_column", int(place))

    @action
    def use_columns(self) -> None:
        if not self.table:
            raise RefusalError("own.two_columns")
        points, n_whole = own_points.from_table(self.table, self.x_column, self.y_column)
        x_name, y_name = points.frame.names
        self.set_up(x_name=x_name, y_name=y_name, own=own_points.encode(points), data="own")
        if n_gaps := len(self.table) - n_whole:
            self.notices.append(Notice("own.gaps", {"count": n_gaps, "n": trimmed(n_gaps)}))
        if n_whole > MAX_POINTS:
            self.notices.append(Notice("own.sampled", {"most": MAX_POINTS, "n": trimmed(n_whole)}))

    def _offer(self, table: Table | None) -> None:
        if table is not self.table:
            places = list(own_points.number_columns(table)) if table else []
            self.table = table if len(places) >= 2 else None
            if table and self.table:
                usual = sorted(places, key=lambda j: j not in table.usual_scored)
                self.x_column, self.y_column = usual[:2]

    def _snapshot(self) -> dict[str, object]:
        """Points that have been brought since stay in the Data list."""
        kept = OWN if self.data != "own" else ()
        return {name: getattr(self, name) for name in self.settings() if name not in kept}

    def _remember(self, before: dict[str, object], is_set_aside: bool) -> None:
        self.past = [*self.past[-_MAX_UNDO:], before]
        if is_set_aside:
            self.history_entry += 1
            self.notices.append(Notice("own.set_aside", {}))

    @param.depends("own", watch=True)
    def _list_own_points(self) -> None:
        named = [name for name in self.param.data.objects if name != "own"]
        self.param.data.objects = [*named, "own"]

    def _parse(self, name: str, text: str) -> object:
        if name == "own":
            return own_points.encode(own_points.decode(text, ("", "")))
        if name in OWN:
            return own_points.short_name(text)
        return super()._parse(name, text)

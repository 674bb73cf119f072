"""Flags that follow one another in time, gathered into episodes."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from iforest.utils.arrays import Bools, Floats, Ints
from iforest_lab.findings.explanation import explain_rows
from iforest_lab.findings.features.peers import Groups
from iforest_lab.findings.ranking import Order, Ranking
from iforest_lab.tables.times import Times

_VOTING_ROWS = 40  # of an episode, for its main reason


@dataclass(frozen=True, eq=False)
class Episode:
    rows: Ints  # its flagged rows, by their place in the table, from the earliest on
    start: datetime | float
    end: datetime | float
    _ranking: Ranking
    _order: Order

    def __repr__(self) -> str:
        rows = f"{len(self.rows)} row{'s' * (len(self.rows) > 1)}"
        return f"<Episode of {rows}, {self.start} to {self.end}: {self.column}>"

    @property
    def column(self) -> str | None:
        """The main reason of most of its rows."""
        place = self._main[0]
        return None if place is None else self._ranking.features[place].name

    @property
    def shown_column(self) -> str:
        """The same in the reader's language, or "" if there is none."""
        place = self._main[0]
        return "" if place is None else self._ranking.features[place].shown_name

    @property
    def peak(self) -> int:
        """The highest-ranked row that has that reason, among those that were asked."""
        return self._main[1]

    @cached_property
    def rank(self) -> int:
        return int(self._order.ranks[self.rows].min())

    @cached_property
    def _main(self) -> tuple[int | None, int]:
        by_rank = self.rows[self._order.ranks[self.rows].argsort(kind="stable")]
        voters = by_rank[:: len(by_rank) // _VOTING_ROWS + 1]
        votes = {e.row: next(iter(e.reasons), None) for e in explain_rows(self._ranking, voters)}
        main = Counter(votes.values()).most_common(1)[0][0]
        return main, next(row for row, vote in votes.items() if vote == main)


def _changes_of_cause(ranking: Ranking, rows: Ints) -> Bools:
    """Between each far-out row and the next: whether one's furthest value is near in the other."""
    cause, far = ranking.furthest[rows], ranking.far
    is_shared = far[rows[1:], cause[:-1]] & far[rows[:-1], cause[1:]]
    changes: Bools = (cause[1:] != cause[:-1]) & ~is_shared
    return changes


class Timeline:
    """The rows in order of time, and with `within` group after group. Some may have no time."""

    def __init__(self, times: Times, groups: Groups | None) -> None:
        self.times = times
        rows = np.flatnonzero(~np.isnan(times.values))
        self._group = groups.of_rows if groups else np.zeros(len(times.values), dtype=np.intp)
        self.rows: Ints = rows[np.lexsort((times.values[rows], self._group[rows]))]
        steps = np.diff(times.values[self.rows])
        # A few ordinary rows do not end an episode, nor does a pause that is as long as they are.
        per_group = len(rows) // (groups.count - 1 or 1 if groups else 1)
        self.most_between = int(np.clip(per_group // 50, 1, 15))
        usual_step = np.median(steps[steps > 0]) if (steps > 0).any() else 0
        self._longest_pause = 2 * (self.most_between + 1) * usual_step

    def episodes(self, ranking: Ranking, order: Order, flagged: Bools) -> list[Episode]:
        """From the earliest on. A run of far-out rows is kept apart from milder flags around it."""
        places = np.flatnonzero(flagged[self.rows])
        if not len(places):
            return []
        breaks = self._breaks(places)
        far = np.flatnonzero(ranking.excess[self.rows[places]])
        changes = self._breaks(places[far]) | _changes_of_cause(ranking, self.rows[places[far]])
        for run in np.split(far, np.flatnonzero(changes) + 1):
            if len(run) > self.most_between:
                breaks[[at for at in (run[0] - 1, run[-1]) if 0 <= at < len(breaks)]] = True
        runs = np.split(self.rows[places], np.flatnonzero(breaks) + 1)
        at = self.times.at
        found = (Episode(rows, at(rows[0]), at(rows[-1]), ranking, order) for rows in runs)
        return sorted(found, key=lambda episode: self.times.values[episode.rows[0]])

    def _breaks(self, places: Ints) -> Bools:
        """Between each of these places on the timeline and the next."""
        rows = self.rows[places]
        breaks: Bools = (
            (np.diff(places) > self.most_between + 1)
            | (np.diff(self.times.values[rows]) > self._longest_pause)
            | (np.diff(self._group[rows]) != 0)
        )
        return breaks

    def outline(self, order: Order, flagged: Bools, slots: int) -> Ints:
        """Few enough rows to draw: in each slot of time, the first and last by rank and a flag."""
        n = len(self.rows)
        keys = order.ranks[self.rows].astype(np.int64) * n + np.arange(n)  # Ties go by time.
        if n > 2 * slots:
            slot = (self.along(self.rows) * slots).astype(int)
            first, last = (
                np.full(2 * slots + 2, none := keys.max() + 1),
                np.full(slots + 1, np.int64(-1)),
            )
            np.minimum.at(first, 2 * slot + flagged[self.rows], keys)
            np.maximum.at(last, slot, keys)
            keys = np.union1d(first[first != none], last[last >= 0])
        return self.rows[np.sort(keys)[::-1] % max(n, 1)]

    @cached_property
    def _span(self) -> tuple[float, float]:
        return float(np.nanmin(self.times.values)), float(np.nanmax(self.times.values))

    def along(self, rows: Ints) -> Floats:
        """From 0 at the earliest time to 1 at the latest."""
        first, last = self._span
        return (self.times.values[rows] - first) / (last - first or 1)

    def ticks(self, count: int) -> dict[float, str]:
        """Evenly spread along it, each with the time there."""
        first, last = self._span
        places = np.linspace(0, 1, count).tolist() if last > first else [0.0]
        return {at: self.times.show(first + at * (last - first), last - first) for at in places}

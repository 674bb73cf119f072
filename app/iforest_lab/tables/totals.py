"""Totals, subtotals and averages among a table's rows.

A firm can be called Total and a rating can be Average, so a word alone does not make one. The line
must also add up, or leave blank what rows fill in, or be the only such line and at the end.
"""

import re
from collections import defaultdict

import numpy as np

from iforest.utils.arrays import Bools, Floats, Ints
from iforest.utils.progress import Steps
from iforest_lab.tables import numerals
from iforest_lab.tables.column import numbers_in
from iforest_lab.tables.grid import Grid
from iforest_lab.tables.store import MOST_SHAPES
from iforest_lab.tables.texts import BETWEEN, Texts

_WORDS = (
    r"(grand |sub-? ?)?totals?|totaal|totale|sum|(zwischen|gesamt)?summe|(ins)?gesamt|average|avg"
    r"|mean|median|minimum|maximum|mittelwert|durchschnitt|moyenne|المجموع|الإجمالي|المتوسط"
    r"|جمع( کل)?|میانگین"
)
_SUMMARY = re.compile(rf"(?:^|\W)(?:{_WORDS})(?:\W|$)", re.IGNORECASE)
_JUST_THE_WORD = re.compile(rf"(?:{_WORDS}):?(?: \(.*\))?", re.IGNORECASE)
_STEMS = re.sub(r"\([^)]*\)\?|.\?", "", _WORDS).split("|")  # without what is optional
_LABEL_COLUMNS, _TESTED_COLUMNS, _LAST_LINES = 3, 4, 10


def summary_rows(grid: Grid, kinds: list[str]) -> Steps[list[int]]:
    """`kinds` are those of the columns."""
    n, by_label = len(grid.lines), defaultdict(list)
    for cells, counts in list(zip(grid.columns, grid.shape_counts, strict=True))[:_LABEL_COLUMNS]:
        if any(map(_SUMMARY.search, counts)) or len(counts) >= MOST_SHAPES:
            for row, cell in (yield from _labels(cells)):
                by_label[cell.casefold()].append(row)
    described = [j for j, kind in enumerate(kinds) if kind in ("text", "date")]
    if n > 3 and described and not any(grid.columns[j][-1] for j in described):
        by_label[""].append(n - 1)
    if not by_label:
        return []

    suspects = np.unique(np.concatenate(list(by_label.values())))
    adds_up = yield from _add_up(grid, kinds, suspects)
    is_sparse = _leave_blanks(grid, described, suspects)
    found = set()
    for label, rows in by_label.items():
        at = suspects.searchsorted(rows)
        is_at_end = len(rows) == 1 and n - rows[0] <= min(_LAST_LINES, (suspects >= rows[0]).sum())
        is_bare = bool(_JUST_THE_WORD.fullmatch(label))
        if (adds_up[at] | is_sparse[at] & bool(label)).mean() >= 0.8 or (is_bare and is_at_end):
            found.update(rows)
    return sorted(found) if len(found) <= n - 2 else []


def _labels(cells: Texts) -> Steps[list[tuple[int, str]]]:
    """The cells that hold a word such as "Total", with their rows."""
    found, done = list[tuple[int, str]](), 0
    for block in cells.blocks:
        if any(map(block.casefold().__contains__, _STEMS)):
            texts = block.split(BETWEEN)
            labels = {cell for cell in set(texts) if _SUMMARY.search(cell)}
            found += ((row, cell) for row, cell in enumerate(texts, done) if cell in labels)
        done += block.count(BETWEEN) + 1
        yield 0
    return found


def _leave_blanks(grid: Grid, described: list[int], suspects: Ints) -> Bools:
    is_sparse = np.zeros(len(suspects), dtype=bool)
    for j in described:
        is_blank = grid.columns[j].among([""])
        if np.delete(is_blank, suspects).sum() <= 0.01 * len(is_blank):
            is_sparse |= is_blank[suspects]
    return is_sparse


def _add_up(grid: Grid, kinds: list[str], suspects: Ints) -> Steps[Bools]:
    """Whether each is the sum or mean of the rows above it, of those below it, or of all."""
    agree, tested = np.zeros((2, len(suspects)))
    for j in [j for j, kind in enumerate(kinds) if kind == "number"][:_TESTED_COLUMNS]:
        counts = grid.shape_counts[j]
        mark = max(("point", "comma"), key=numerals.mark_votes(counts).__getitem__)
        values = yield from numbers_in(grid.columns[j], counts, mark)
        own = values[suspects].clip(-1e300, 1e300)
        values[suspects] = np.nan
        agree += np.isclose(own, _sums_and_means(values, suspects), rtol=0.002).any(axis=0)
        tested += ~np.isnan(own)
    adds_up: Bools = (agree > 0) & (2 * agree >= tested)
    return adds_up


def _sums_and_means(values: Floats, suspects: Ints) -> Floats:
    """Candidates x suspects."""
    sums = np.r_[0, np.nan_to_num(values).clip(-1e290, 1e290).cumsum()]
    counts = np.r_[0, (~np.isnan(values)).cumsum()]
    start, end = np.zeros_like(suspects), np.full_like(suspects, len(values))
    before, after = np.r_[0, suspects[:-1]], np.r_[suspects[1:], len(values)]
    first, last = np.array(
        [(before, suspects), (suspects, after), (start, suspects), (start, end)]
    ).swapaxes(0, 1)
    total, count = sums[last] - sums[first], counts[last] - counts[first]
    return np.where(np.tile(count, (2, 1)) > 0, np.r_[total, total / count.clip(1)], np.nan)

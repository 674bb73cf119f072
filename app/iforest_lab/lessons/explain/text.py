"""What the page says about the table and the chosen row."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from iforest import Step
from iforest_lab.findings.waterfall import WaterfallRow, waterfall
from iforest_lab.lessons.explain.state import PAGE_ROWS, Explain
from iforest_lab.messages import number, say, trimmed
from iforest_lab.tables.source import OPTIONS
from iforest_lab.tables.table import Column
from iforest_lab.ui.controls import Pages
from iforest_lab.ui.text import Text

COLUMNS_A_PAGE, READ_COLUMNS_A_PAGE = 12, 50
_ORDINARY_BELOW = 0.5  # a score


class Replay(NamedTuple):
    """The chosen row's way down one tree."""

    tree: int
    cut: int  # those that are shown
    steps: list[tuple[Markup, Markup]]  # each cut, and the rows that it leaves
    at_the_leaf: Markup

    @property
    def previous(self) -> int:
        return self.cut - 1

    @property
    def next(self) -> int:
        return self.cut + 1


class ExplainText(Text[Explain]):
    RIGHT_GUESS = "c"

    def status(self) -> Iterator[Markup]:
        lesson, rows = self.lesson, trimmed(len(self.lesson.data))
        if not lesson.ranking:
            yield say("explain.waiting", rows=rows)
            return
        real, edited = lesson.explanation, lesson.shown
        name = lesson.findings.name(real.row)
        yield say("explain.status", name=name, rank=trimmed(real.rank), rows=rows)
        if lesson.what_if:
            before, after = number(real.score), number(edited.score)
            yield say("explain.what_if", before=before, after=after, rank=trimmed(edited.rank))
        elif real.score < _ORDINARY_BELOW and not lesson.findings.flagged[real.row]:
            yield say("why.nothing")
        else:
            yield real.sentence

    def reveal(self) -> Markup:
        return say("explain.predict.reveal")

    @property
    def about(self) -> Markup:
        table, scored = self.lesson.data, len(self.lesson.scored)
        return say(
            "explain.about", rows=trimmed(len(table)), scored=scored, columns=len(table.columns)
        )

    @property
    def opening(self) -> tuple[Markup, float] | None:
        """How far another file has come, while one is being opened."""
        upload, loading = self.lesson.upload, self.lesson.loading
        if upload:
            return say("stage.receiving"), len(upload.data) / max(upload.size, 1)
        return (say("stage.reading"), loading.progress) if loading and not loading.done else None

    @property
    def end_of_slider(self) -> int | None:
        """The slider for the line stops where it is of use. The field beside it goes further."""
        return {"top": min(100, len(self.lesson.data)), "share": 20}.get(self.lesson.by)

    @property
    def ranking_pages(self) -> Pages:
        return Pages.of(len(self.lesson.data), PAGE_ROWS, self.lesson.page)

    @property
    def column_pages(self) -> Pages:
        """Of the scored columns, from the main reason down."""
        return Pages.of(len(self.lesson.scored), COLUMNS_A_PAGE, self.lesson.columns_page)

    @property
    def read_column_pages(self) -> Pages:
        """Of all the columns in the file."""
        return Pages.of(
            len(self.lesson.data.columns), READ_COLUMNS_A_PAGE, self.lesson.columns_page
        )

    @property
    def waterfall(self) -> list[WaterfallRow]:
        """Its columns stay in their order while the row is being edited."""
        return waterfall(self.lesson.shown, self.lesson.explanation.leading(5))

    @property
    def replay(self) -> Replay:
        lesson, (tree, steps) = self.lesson, self.lesson.replay
        n_trees = lesson.shown.ranking.forest.n_estimators
        at_the_leaf = say(
            "explain.leaf",
            count=steps[-1].rows_left if steps else tree.size[0],
            cuts=len(steps),
            h=trimmed(tree.h[tree.leaves(lesson.shown.x)[0]]),
            mean=number(lesson.shown.depth),
            trees=trimmed(n_trees),
        )
        told = list(map(self._step, steps))
        return Replay(min(lesson.tree, n_trees), min(lesson.cut, len(steps)), told, at_the_leaf)

    def _step(self, step: Step) -> tuple[Markup, Markup]:
        feature = self.lesson.shown.ranking.features[step.column]
        value, threshold = feature.show(step.value), feature.show_cut(step.threshold)
        cut = say(f"explain.step.{step.side}", name=feature.title, value=value, threshold=threshold)
        return cut, say("explain.step.rows", before=step.rows_before, after=step.rows_left)

    @property
    def tree_plot(self) -> Markup:
        if self.lesson.tab != "replay" or not self.lesson.ranking:
            return say("cuts.tree_plot", height=0, depth=0)
        tree, steps = self.lesson.replay
        return say("cuts.tree_plot", height=tree.height, depth=len(steps))

    @property
    def last_file_was_refused(self) -> bool:
        return self.lesson.offered.source is not self.lesson.data.source

    @property
    def reading_options(self) -> dict[str, tuple[str, ...]]:
        """Those that can make a difference to the last file that was tried."""
        table = self.lesson.data
        if self.last_file_was_refused:
            return OPTIONS
        if not self.lesson.table or table.source.verbatim:
            return {}
        for_text_only = ("separator", "encoding") if table.sheet else ()
        return {name: values for name, values in OPTIONS.items() if name not in for_text_only}

    def read_columns(self, pages: Pages) -> Iterator[tuple[int, int, Column, Markup]]:
        """Each column's place, its number in a link, the column, and how it was read."""
        for j in pages.items:
            column = self.lesson.data.columns[j]
            if j not in self.lesson.scored:
                how = say("explain.read_as.left_out", why=say(f"kind.{column.kind}"))
            else:
                how = say(f"explain.read_as.{'frequency' if column.numbers is None else 'number'}")
            yield j, j + 1, column, how

    @property
    def rows_with_a_note(self) -> int:
        return int(self.lesson.ranking.noted.sum()) if self.lesson.ranking else 0

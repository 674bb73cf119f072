"""What the page says about the table and the chosen row."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from iforest import Step
from iforest_lab.findings.analysis import why_left_out
from iforest_lab.findings.examples import example
from iforest_lab.findings.options import roles_for
from iforest_lab.findings.summary import Summary
from iforest_lab.findings.waterfall import WaterfallRow, waterfall
from iforest_lab.lessons.explain.lines import ShownLine, chosen_line, shown_lines
from iforest_lab.lessons.explain.state import PAGE_ROWS, Explain
from iforest_lab.messages import number, say, trimmed
from iforest_lab.tables.column import Column
from iforest_lab.tables.source import OPTIONS
from iforest_lab.ui.controls import Pages
from iforest_lab.ui.text import Text

COLUMNS_A_PAGE, READ_COLUMNS_A_PAGE, EPISODES_A_PAGE = 12, 50, 20
_SWAP_MARKS = str.maketrans(".,", ",.")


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


class ReadColumn(NamedTuple):
    """One line under "How it was read"."""

    place: int
    column: Column
    role: str
    roles: list[str]  # those that it can be given
    why_left_out: Markup | None  # unless its role says so
    is_fixed: bool  # whether it is scored cannot be changed here


class ExplainText(Text[Explain]):
    RIGHT_GUESS = "c"

    def status(self) -> Iterator[Markup]:
        lesson, rows = self.lesson, trimmed(len(self.lesson.data))
        if not lesson.ranking:
            yield say("explain.waiting", rows=rows)
            return
        findings, real, edited = lesson.findings, lesson.explanation, lesson.shown
        name, rank = findings.names[real.row], trimmed(findings.rank(real))
        yield say("explain.status", name=name, rank=rank, rows=rows)
        if lesson.what_if:
            before, after = number(real.score), number(edited.score)
            yield say(
                "explain.what_if", before=before, after=after, rank=trimmed(findings.rank(edited))
            )
        else:
            yield findings.sentence(real)

    def reveal(self) -> Markup:
        return say("explain.predict.reveal")

    def snippet_values(self) -> dict[str, object]:
        """The arguments of `explain` that give the lesson's scores."""
        lesson, scoring = self.lesson, self.lesson.scoring
        names, usual = [column.name for column in lesson.data.columns], lesson.case.usual_scored
        roles = {j: scale for j, scale in scoring.scales.items() if j in lesson.options.roles}
        arguments = {
            "include": [names[j] for j in scoring.scales if j not in usual],
            "exclude": [names[j] for j in usual if j not in scoring.scales],
            "roles": {names[j]: scale for j, scale in roles.items()},
            "within": "" if scoring.within is None else names[scoring.within],
            "trees": scoring.trees,
            "seed": scoring.seed,
        }
        is_set = lesson.is_made_up and "within" in example(lesson.table).fields
        given = (f", {n}={v!r}" for n, v in arguments.items() if v or (n == "within" and is_set))
        brought = {", model": lesson.case.model, ", reference=healthy": lesson.case.reference}
        own = [] if lesson.is_made_up else [words for words, thing in brought.items() if thing]
        return {"arguments": "".join([*own, *([] if lesson.case.model else given)])}

    @property
    def summary(self) -> Summary:
        return Summary(self.lesson.findings)

    @property
    def about(self) -> Markup:
        case, scored = self.lesson.case, len(self.lesson.scoring.scales)
        counts = {"rows": trimmed(len(case.table)), "columns": len(case.table.columns)}
        about = say("explain.about", **counts, scored=scored)
        basis = "peers" if self.lesson.within else case.basis
        return about if basis == "table" else say(f"explain.against.{basis}", about=about)

    @property
    def listings(self) -> dict[str, Markup]:
        """The choices of rows to list, with how many each has."""
        ranking = self.lesson.findings.ranking
        counts = {
            "all": len(ranking.table),
            "far": len(ranking.far_rows),
            "noted": self.rows_with_a_note,
        }
        return {key: say(f"explain.listing.{key}", n=trimmed(n)) for key, n in counts.items()}

    def typed(self, place: int) -> str:
        """A value of the chosen row, written as it would be in the user's own file."""
        shown = self.lesson.shown
        text = "" if shown.missing[place] else shown.value(place)
        return text.translate(_SWAP_MARKS) if self.lesson.data.decimal == "comma" else text

    def columns_for(self, use: str) -> list[tuple[int, str]]:
        """The number and name of each column for this use, the likeliest first."""
        lesson, likely = self.lesson, {"within": ("category", "code")}.get(use, (use,))
        columns = list(enumerate(lesson.data.columns))
        columns.sort(key=lambda item: lesson.options.role(lesson.case, item[0]) not in likely)
        return [(j + 1, column.shown_name) for j, column in columns]

    def ordinal(self, place: int) -> str:
        return trimmed(place + 1)

    @property
    def episode_pages(self) -> Pages:
        episodes = self.lesson.findings.episodes
        return Pages.of(len(episodes), EPISODES_A_PAGE, self.lesson.columns_page)

    @property
    def opening(self) -> tuple[Markup, float] | None:
        """How far another file has come, while one is being opened."""
        upload, loading = self.lesson.upload, self.lesson.loading
        if upload:
            return say("stage.receiving"), upload.received / max(upload.size, 1)
        return (say("stage.reading"), loading.progress) if loading and not loading.done else None

    @property
    def end_of_slider(self) -> int | None:
        """The slider for the line stops where it is of use. The field beside it goes further."""
        return {"top": min(100, len(self.lesson.data)), "share": 20}.get(self.lesson.by)

    @property
    def ranking_pages(self) -> Pages:
        return Pages.of(len(self.lesson.listed), PAGE_ROWS, self.lesson.page)

    @property
    def lists_row_that_forests_miss(self) -> bool:
        """Whether this page of the ranking has a flagged row with so few votes as to puzzle."""
        findings, rows = self.lesson.findings, self.lesson.listed[list(self.ranking_pages.items)]
        half = len(findings.ranking.scores_by_forest) / 2
        return any(
            findings.is_flagged_by_check(row) and findings.votes(row) <= half for row in rows
        )

    @property
    def column_pages(self) -> Pages:
        """Of the scored columns, from the main reason down."""
        return Pages.of(len(self.lesson.explanation.x), COLUMNS_A_PAGE, self.lesson.columns_page)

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
            h=trimmed(tree.h[tree.leaves(lesson.shown.seen)[0]]),
            mean=number(lesson.shown.depth),
            trees=trimmed(n_trees),
        )
        told = list(map(self._step, steps))
        return Replay(min(lesson.tree, n_trees), min(lesson.cut, len(steps)), told, at_the_leaf)

    def _step(self, step: Step) -> tuple[Markup, Markup]:
        shown = self.lesson.shown
        j = int(shown.ranking.feature_at[step.column])
        feature, rows = (
            shown.ranking.features[j],
            {"before": step.rows_before, "after": step.rows_left},
        )
        is_direct = step.column == shown.ranking.places_of(j)[0] and not shown.missing[j]
        threshold = feature.decode(step.threshold, shown.row) if is_direct else None
        if threshold is None:
            value = say("why.missing") if shown.missing[j] else shown.value(j)
            cut = say("explain.step.encoded", name=feature.shown_name, value=value)
        else:
            value, at = feature.show(shown.x[j]), feature.show_cut(threshold)
            cut = say(f"explain.step.{step.side}", name=feature.title, value=value, threshold=at)
        return cut, say("explain.step.rows", **rows)

    @property
    def tree_plot(self) -> Markup:
        if self.lesson.tab != "replay" or not self.lesson.ranking:
            return say("cuts.tree_plot", height=0, depth=0)
        tree, steps = self.lesson.replay
        return say("cuts.tree_plot", height=tree.height, depth=len(steps))

    @property
    def warnings(self) -> list[Markup]:
        table, summary = self.lesson.data, self.summary
        n = len(table.set_aside)
        aside = [say("explain.lines_aside", count=n, n=trimmed(n))] * bool(n)
        return list(filter(None, [summary.warning, summary.mixes, *table.remarks, *aside]))

    @property
    def lines(self) -> tuple[Pages, list[ShownLine]]:
        return shown_lines(self.lesson)

    @property
    def chosen_line(self) -> int | None:
        return chosen_line(self.lesson)

    @property
    def reading_options(self) -> dict[str, tuple[str, ...]]:
        """Those that can make a difference to the last file that was tried."""
        source = self.lesson.offer.contents.source
        if not self.lesson.can_reread or source.is_parquet:
            return {}
        for_text_only = ("separator", "encoding") if source.is_workbook else ()
        return {name: values for name, values in OPTIONS.items() if name not in for_text_only}

    def read_columns(self, pages: Pages) -> Iterator[ReadColumn]:
        lesson, case, options = self.lesson, self.lesson.case, self.lesson.options
        for j in pages.items:
            scale = options.scoring.scales.get(j)
            role = scale if scale and case.model else options.role(case, j)
            roles = [other for other in roles_for(case, j) if other != "count" or other == role]
            why = None if scale else why_left_out(case, options, j)
            remark = why if why != say(f"role.{role}") else None
            is_fixed = bool(case.model) or j + 1 in (lesson.within, lesson.time, lesson.label)
            yield ReadColumn(j, lesson.data.columns[j], role, roles or [role], remark, is_fixed)

    @property
    def rows_with_a_note(self) -> int:
        return int(self.lesson.ranking.noted.sum()) if self.lesson.ranking else 0

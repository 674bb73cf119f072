"""What the page says about the star's cuts, and about what a forest catches and misses."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup

from iforest_lab.lessons.subsample.company import Company, Replay, verdict
from iforest_lab.lessons.subsample.state import Subsample
from iforest_lab.lessons.subsample.trials import (
    CLEAN_SHARE,
    MOST_SHARE,
    PRESETS,
    TREES,
    N,
    outcome,
)
from iforest_lab.messages import number, percent, say, trimmed
from iforest_lab.ui.text import Text

CAUSES = {"swamping": "neighbours", "masking": "fellows"}  # and the dial of each


def counted(noun: str, count: float, decimals: int | None = None) -> Markup:
    """A number with its noun. With decimals, even 1.0 takes the form of a fraction."""
    if decimals:
        return say(f"subsample.n.{noun}.other", count=number(count, decimals))
    return say(f"subsample.n.{noun}", count=_Grouped(count))


class _Grouped(float):
    """It chooses a plural form as a number does, and is written with its thousands marked."""

    def __format__(self, spec: str) -> str:
        return trimmed(float(self))


class SubsampleText(Text[Subsample]):
    RIGHT_GUESS = "b"
    TELLS_WHILE_ASKING = True

    def __init__(self, lesson: Subsample) -> None:
        super().__init__(lesson)
        self.one, self.all = OneAnomalyText(lesson), WholeDataText(lesson)

    def status(self) -> Iterator[Markup]:
        if self.lesson.is_asking:
            yield say(f"subsample.status.asking.{self.lesson.scene}", rows=counted("points", N))
            yield say("lab.guess_first")
        else:
            yield from (self.one if self.lesson.scene == "one" else self.all).status()

    def reveal(self) -> Markup:
        """It speaks of the opening company, so that it stays true when the dials are turned."""
        lesson = self.lesson
        full, sample = (verdict(lesson.OPENING, lesson.seed, psi).score for psi in lesson.TOGGLE)
        return say(
            "subsample.predict.reveal",
            company=_company(lesson.OPENING),
            full=number(full),
            sample=number(sample),
        )

    @property
    def other_plots(self) -> list[str]:
        """Those of the scene that is not shown."""
        if self.lesson.scene == "one":
            return ["seen", "judged", "curve"]
        sides = (f"{kind}_{psi}" for psi in self.lesson.TOGGLE for kind in ("plane", "tree"))
        return ["close_up", *sides]

    def snippet_values(self) -> dict[str, object]:
        recipe = PRESETS[self.lesson.preset]
        return {
            "recipe": ", ".join(f"{name}={value}" for name, value in recipe.items()),
            "trees": TREES,
            "tree": self.lesson.tree - 1,
            "quantile": 1 - CLEAN_SHARE,
            "most": MOST_SHARE,
        }


def _company(company: Company) -> Markup:
    """Each kind that there is any of."""
    kinds = [counted(kind, count) for kind, count in company._asdict().items() if count]
    if len(kinds) == 2:
        return say("subsample.both", first=kinds[0], second=kinds[1])
    return kinds[0] if kinds else say("subsample.nobody")


class OneAnomalyText:
    """The first scene."""

    def __init__(self, lesson: Subsample) -> None:
        self._lesson = lesson

    def status(self) -> Iterator[Markup]:
        lesson = self._lesson
        if not lesson.cut:
            yield from self._causes()
            return
        for psi, replay in lesson.replays.items():
            yield say(f"subsample.status.side.{psi}", news=self._walk(replay))

    def _causes(self) -> Iterator[Markup]:
        lesson = self._lesson
        found, size = lesson.verdicts[lesson.psi], "full" if lesson.psi == N else "sample"
        yield say(
            f"subsample.status.mean.{size}",
            rows=counted("rows", lesson.psi),
            cuts=counted("cuts", found.cuts, 1),
        )
        if not any(lesson.company):
            yield say("subsample.status.no_company")
            return
        for cause, dial in CAUSES.items():
            added, count = getattr(found, cause), getattr(lesson, dial)
            if not count:
                yield say(f"subsample.status.{cause}.none")
            else:  # In a sample, an effect can be smaller than the luck of the draw.
                cuts = counted("cuts", added, 1) if added > 0 else say("subsample.nothing")
                yield say(f"subsample.status.{cause}.{size}", cuts=cuts, kept=self._kept(count))

    def _kept(self, count: int) -> Markup:
        mean = count * self._lesson.psi / N
        return say("subsample.kept", mean=number(mean, 1), of=count)

    def _walk(self, replay: Replay) -> Markup:
        cuts, points = counted("cuts", replay.cuts), counted("points", replay.in_cell)
        if replay.done and replay.in_cell == 1:
            return say("subsample.status.leaf", cuts=cuts)
        if replay.done:
            extra, h = trimmed(replay.h - replay.cuts), trimmed(replay.h)
            total = f"{replay.cuts} + c({replay.in_cell}) = {replay.cuts} + {extra} = {h}"
            return say("subsample.status.limit", points=points, total=total)
        left = self._lesson.company.among(replay.rows_in_cell(self._lesson.points))
        key = "subsample.status.with_company" if any(left) else "subsample.status.walking"
        return say(key, cut=replay.cuts, points=points, company=_company(left))

    def name(self, psi: int) -> Markup:
        return say(f"subsample.toggle.{psi}")

    def counter(self, psi: int) -> list[Markup]:
        replay = self._lesson.replays[psi]
        return [
            say("subsample.counter.cuts", count=replay.cuts),
            say("subsample.counter.cell", count=_Grouped(replay.in_cell)),
        ]

    def bars(self, psi: int) -> list[tuple[str, str, float]]:
        """Each part of the mean: its name, its number, and its length as a percentage."""
        verdicts = self._lesson.verdicts
        longest = max(sum(max(part, 0) for part in found[:3]) for found in verdicts.values())
        parts = zip(("alone", *CAUSES), verdicts[psi][:3], strict=True)
        return [
            (
                name,
                "+" * (name != "alone" and cuts >= 0) + number(cuts, 1),
                round(100 * max(cuts, 0) / longest, 1),
            )
            for name, cuts in parts
        ]

    def in_this_tree(self, psi: int) -> str:
        return trimmed(self._lesson.replays[psi].h)

    @cached_property
    def seen(self) -> Markup:
        """The company in the sample of the tree that is shown close up."""
        lesson = self._lesson
        seen = lesson.company.among(lesson.replays[lesson.psi].tree.sample)
        return say("subsample.close_up", tree=lesson.tree, company=_company(seen))

    def plane_plot(self, psi: int) -> Markup:
        replay = self._lesson.replays[psi]
        return say(
            "subsample.plane_plot",
            rows=counted("rows", psi),
            points=counted("points", replay.in_cell),
        )

    def tree_plot(self, psi: int) -> Markup:
        replay = self._lesson.replays[psi]
        return say("subsample.tree_plot", side=self.name(psi), depth=len(replay.path) - 1)


class WholeDataText:
    """The second scene."""

    def __init__(self, lesson: Subsample) -> None:
        self._lesson = lesson

    def status(self) -> Iterator[Markup]:
        lesson, counts = self._lesson, self.counts
        size = {N: "full", lesson.SIZES[0]: "tiny"}.get(lesson.psi, "sample")
        each = trimmed(self._anomalies / 2 * lesson.psi / N)
        yield say(f"subsample.status.{size}", rows=counted("rows", lesson.psi), each=each)
        yield say(
            "subsample.status.result",
            caught=counts["caught"],
            anomalies=counted("anomalies", self._anomalies),
            missed=counts["missed"],
            normal=counted("normal", counts["false_alarms"]),
        )

    @cached_property
    def _anomalies(self) -> int:
        return int(self._lesson.data.is_anomaly.sum())

    @cached_property
    def counts(self) -> dict[str, int]:
        return {name: int(rows.sum()) for name, rows in vars(self._lesson.outcome).items()}

    def share(self, name: str) -> float:
        """As a percentage of the longest that a bar can be."""
        return 100 * self.counts[name] / max(self._anomalies, self.counts["false_alarms"])

    @property
    def line(self) -> Markup:
        share = percent(CLEAN_SHARE if self._lesson.line == "clean" else MOST_SHARE)
        return say(f"subsample.line_hint.{self._lesson.line}", share=share)

    @property
    def alarms_for_most(self) -> tuple[Markup, int]:
        lesson = self._lesson
        alarms = outcome(lesson.preset, lesson.seed, lesson.psi, "most").false_alarms.sum()
        return say("subsample.alarms", share=percent(MOST_SHARE)), int(alarms)

    @property
    def seen(self) -> Markup:
        return say("subsample.seen", rows=counted("rows", self._lesson.psi))

    @property
    def judged(self) -> Markup:
        flagged = self.counts["caught"] + self.counts["false_alarms"]
        return say("subsample.judged", points=counted("points", flagged))

    @property
    def seen_plot(self) -> Markup:
        lesson = self._lesson
        odd = lesson.data.is_anomaly[lesson.trial.sample].sum()
        return say("subsample.seen_plot", rows=counted("rows", lesson.psi), odd=odd)

    @property
    def curve_plot(self) -> Markup:
        auc, curve = number(self._lesson.trial.auc, 3), self._lesson.curve
        best = max(sorted(curve, reverse=True), key=curve.__getitem__)
        return say("subsample.curve_plot", auc=auc, best=best)

"""What is said about a table as a whole, in the lesson, the report and the commands alike."""

import numpy as np
from markupsafe import Markup

from iforest import auc
from iforest_lab.findings import threshold
from iforest_lab.findings.analysis import Findings
from iforest_lab.findings.features import Feature
from iforest_lab.findings.features.peers import LEAST_PEERS, PeerFeature
from iforest_lab.messages import number, say, trimmed


class Summary:
    """Each property is a sentence or a few, and is empty if it does not apply."""

    def __init__(self, findings: Findings) -> None:
        self.findings, self._ranking, self._case = findings, findings.ranking, findings.ranking.case

    @property
    def everything(self) -> list[Markup]:
        parts = self.warning, self.flagged, self.line, *self.method, self.episodes, self.labels
        return list(filter(None, parts))

    @property
    def method(self) -> list[Markup]:
        """What the rows were compared with, and what that leaves out."""
        parts = self.basis, self.peers, self.mixes, self.unchecked, self.lacking
        return [*filter(None, parts), *self._case.table.remarks]

    @property
    def flagged(self) -> Markup:
        """What was flagged, and whether anything stands out at all."""
        findings, scores = self.findings, self._ranking.scores
        by, amount, _ = findings.threshold
        if by in ("auto", "score"):
            key = "summary.rule.score_or_far" if findings.below_line else "summary.rule.score"
            rule = say(key, amount=number(findings.line, findings.decimals))
        else:
            rule = say(f"summary.rule.{by}", amount=trimmed(amount))
        counts = {
            "count": findings.count,
            "n": trimmed(findings.count),
            "rows": trimmed(len(scores)),
        }
        key = "flagged" if len(scores) > 1 else "only_row" if findings.count else "not_only_row"
        parts = [say(f"summary.{key}", **counts, rule=rule)]
        if (asked := findings.threshold.asked(len(scores))) not in (None, findings.count):
            parts.append(say("summary.ties", asked=f"{asked:,}"))
        if scores.max() < (findings.line if by == "auto" else threshold.STANDS_OUT):
            highest = findings.score_text(scores.max(), 2)
            if not len(self._ranking.far_rows):
                parts.append(say("summary.nothing", score=highest))
            elif not findings.threshold.flags_far:
                parts.append(say("summary.only_far", score=highest))
        return Markup(" ").join(parts)

    @property
    def line(self) -> Markup:
        """Where the line comes from, and how many healthy rows would reach it."""
        findings, healthy = self.findings, self._ranking.reference_scores
        parts = []
        if findings.threshold.by == "auto":
            source = self._ranking.usual_line[0]
            one_in = (
                threshold.ONE_REFERENCE_ROW_IN
                if source == "reference"
                else threshold.ONE_NOISE_ROW_IN
            )
            parts.append(say(f"summary.line.{source}", one_in=one_in))
        if healthy is not None:
            count = int((healthy >= findings.line).sum())
            reached = {"count": count, "n": trimmed(count), "rows": trimmed(len(healthy))}
            parts.append(say("summary.reference_reached", **reached))
        return Markup(" ").join(parts)

    @property
    def basis(self) -> Markup:
        if reference := self._case.reference:
            return say(
                "summary.basis.reference", rows=trimmed(len(reference)), name=reference.source.name
            )
        is_trained = self._case.model and self._case.basis == "table"
        return say(f"summary.basis.{'trained' if is_trained else self._case.basis}")

    @property
    def peers(self) -> Markup:
        feature = next((f for f in self._ranking.features if isinstance(f, PeerFeature)), None)
        if not feature:
            return Markup()
        alone = feature.groups.rows_without_peers
        parts = [say("summary.peers", name=feature.groups.column.shown_name)]
        parts += [
            say("summary.small_groups", count=alone, n=trimmed(alone), least=LEAST_PEERS)
        ] * bool(alone)
        return Markup(" ").join(parts)

    @property
    def mixes(self) -> Markup:
        model = self._case.model
        if not model or not model.mixed_columns:
            return say("summary.opaque") if model and not self._case.usual_scored else Markup()
        names = _listed([self._case.table.columns[j].shown_name for j in model.mixed_columns])
        example = next(given.name for given in model.inputs if given.mixes)
        return say("summary.mixes", names=names, example=example)

    @property
    def unchecked(self) -> Markup:
        """The columns whose training range a model's record does not tell."""
        features = (f for f in self._ranking.features if f.basis == "record" and f.index >= 0)
        names = [f.shown_name for f in features if not f.is_category and np.isinf(f.limits.high)]
        return say("summary.unchecked", names=_listed(names)) if names else Markup()

    @property
    def lacking(self) -> Markup:
        names = self._case.lacking
        return say("summary.lacking", names=_listed(names)) if names else Markup()

    @property
    def long_tailed(self) -> list[Feature]:
        """The columns that are scored as they are, but would suit a log scale."""
        plain = (feature for feature in self._ranking.features if type(feature) is Feature)
        return [f for f in plain if not f.is_category and f.spread.has_long_tail]

    @property
    def warning(self) -> Markup:
        """If the rows are so unlike the training data that something is probably mixed up."""
        ranking, n = self._ranking, len(self._ranking.table)
        checked = [j for j, f in enumerate(ranking.features) if np.isfinite(f.limits.high)]
        if self._case.basis == "table" or not checked:
            return Markup()
        astray = [j for j in checked if ranking.far[:, j].mean() > 0.5]
        in_most_columns = 2 * len(astray) >= len(checked) and (n >= 10 or len(astray) >= 3)
        in_every_row = n >= 20 and ranking.far[:, astray].any(axis=1).mean() > 0.99
        if not (in_most_columns or in_every_row):
            return Markup()
        names = _listed([ranking.features[j].shown_name for j in astray])
        is_bare = self._case.model and self._case.model.X is None
        return say("summary.unlike_model" if is_bare else "summary.unlike", names=names)

    @property
    def episodes(self) -> Markup:
        timeline, count = self.findings.timeline, len(self.findings.episodes)
        if not timeline:
            return Markup()
        timeless = len(self._ranking.table) - len(timeline.rows)
        parts = [say("time.episodes", count=count, n=trimmed(count))] * bool(count)
        parts += [say("time.timeless", n=trimmed(timeless))] * bool(timeless)
        return Markup(" ").join(parts)

    @property
    def labels(self) -> Markup:
        """How many of the known cases the ranking catches."""
        findings, labels = self.findings, self.findings.labels
        if not labels:
            return Markup()
        known, cases = labels.is_known, int(labels.is_case.sum())
        if cases in (0, known.sum()):
            return say("label.one_sided", name=labels.column.shown_name)
        top = findings.order.rows[known[findings.order.rows]][:cases]
        meaning = "label.cases" if labels.normal else "label.marked"
        parts = [
            say(meaning, name=labels.column.shown_name, normal=labels.normal, n=trimmed(cases)),
            say(
                "label.caught",
                flagged=trimmed((labels.is_case & findings.flagged).sum()),
                k=trimmed(cases),
                top=trimmed(labels.is_case[top].sum()),
            ),
        ]
        of_ranks, of_scores = (
            number(auc(labels.is_case[known], values[known]), 3)
            for values in (findings.order.priority, self._ranking.scores)
        )
        parts.append(say("label.auc", auc=of_ranks))
        parts += [say("label.auc_of_scores", auc=of_scores)] * (of_scores != of_ranks)
        parts += [say("label.unknown", n=trimmed((~known).sum()))] * (not known.all())
        return Markup(" ").join(parts)


def _listed(names: list[str]) -> str:
    return ", ".join(names[:8]) + ", …" * (len(names) > 8)

"""A row's explanation in words that a manager can repeat, in the table's own units."""

import numpy as np
from markupsafe import Markup

from iforest_lab.findings.explanation import Explanation
from iforest_lab.findings.features import Feature
from iforest_lab.findings.features.peers import PeerFeature
from iforest_lab.findings.features.quantity import Usual
from iforest_lab.findings.ranking import Ranking
from iforest_lab.messages import percent, say, trimmed

_ORDINARY_BELOW = 0.5  # a score
_STRONG = 0.4  # of the cuts that the main reason saves
_MOST_NOTES = 8


def reason(explanation: Explanation, flagged: bool) -> Markup:
    """The one or two values that set the row apart, beside what is usual."""
    reasons = explanation.reasons
    if not reasons:
        return say("why.ordinary" if explanation.score <= _ORDINARY_BELOW else "why.nothing")
    main, saved, far = reasons[0], explanation.saved, explanation.far
    if not flagged and not explanation.excess and explanation.score < _ORDINARY_BELOW:
        feature = explanation.ranking.features[main]
        has_range = (
            feature.spread.count and not feature.is_category and not explanation.missing[main]
        )
        unusual = (
            [_clause(explanation, main)] if has_range and not _is_usual(explanation, main) else []
        )
        return Markup(" ").join([say("why.ordinary"), *unusual])
    if far[main]:
        return Markup(" ").join(_clause(explanation, j) for j in reasons[:2] if far[j])

    strong = [j for j in reasons[1:] if saved[j] >= _STRONG * saved[main]]
    if explanation.unpaired[main] or _is_usual(explanation, main):
        if given := _given_another(explanation, main, strong):
            return given
        if strong and all(_is_usual(explanation, j) for j in (main, strong[0])):
            other = _named(explanation, strong[0])
            both = _named(explanation, main) | {
                "other": other["name"],
                "other_value": other["value"],
            }
            return say("why.together", **both)
    told = [main, *(j for j in strong if not _is_usual(explanation, j))][:2]
    return Markup(" ").join(_clause(explanation, j) for j in told)


def caveat(explanation: Explanation, line: float) -> Markup:
    """Why the score and the bars say less than the reason does, if they do."""
    if not explanation.excess:
        return Markup()
    main, is_low = explanation.reasons[0], explanation.score < line
    if not explanation.far[main]:
        return say("why.caveat.unpaired") if is_low else Markup()
    if explanation.ranking.features[main].is_category:
        return say("why.caveat.rare") if is_low else Markup()
    is_outdone = explanation.saved[main] < explanation.saved.max()
    is_new = explanation.ranking.case.basis != "table"
    return say("why.caveat.far") if is_low or is_outdone or is_new else Markup()


def direction(explanation: Explanation) -> str:
    """The kind of main reason, by which a report groups its rows."""
    if not explanation.reasons:
        return "none"
    main = explanation.reasons[0]
    feature, value = explanation.ranking.features[main], explanation.x[main]
    if np.isnan(value):
        return "gap"
    if explanation.unpaired[main] and not explanation.far[main]:
        return "unpaired"
    usual = feature.usual_for(explanation.row)
    if feature.is_category or not usual.spread.count:
        return "value"
    return "value" if usual.spread.is_in_the_middle(value) else usual.spread.side_of(value)[0]


def note(ranking: Ranking, row: int) -> Markup:
    """What a reader should know about the row's cells."""
    notes = [say("note.too_long")] * (row in ranking.table.too_long_set)
    for feature, far in zip(ranking.features, ranking.far[row], strict=True):
        if not (far or feature.missing[row]):
            continue
        cell = feature.column.cells[row][:40]
        if feature.missing[row]:
            what = say(f"note.{_kind_of_gap(feature, row)}", name=feature.shown_name, cell=cell)
            median = feature.show(feature.spread.median)
            notes.append(say(f"note.gap.{feature.gap_note}", what=what, median=median))
        elif feature.is_category:
            notes.append(say("note.rare", name=feature.shown_name, cell=cell))
        else:
            has_peers = isinstance(feature, PeerFeature) and feature.has_peers(row)
            key = "peers" if has_peers else "table" if feature.basis == "table" else "training"
            value = feature.show(feature.known[row])
            notes.append(say(f"note.far.{key}", name=feature.shown_name, value=value))
    if ranking.excess[row] and not ranking.far[row].any():
        notes += _unpaired_notes(ranking, row)
    more = len(notes) - _MOST_NOTES
    notes = notes[:_MOST_NOTES] + [say("note.more", count=more)] * (more > 0)
    is_beyond = any(
        far and not f.is_category for f, far in zip(ranking.features, ranking.far[row], strict=True)
    )
    return Markup(" ").join(
        notes + [say("note.unseen")] * (is_beyond and ranking.case.basis != "table")
    )


def _kind_of_gap(feature: Feature, row: int) -> str:
    column = feature.column
    if column.is_code is not None and column.is_code[row]:
        return "coded"
    return "missing" if column.cells[row] in ("", "NaN") or feature.is_category else "unreadable"


def _unpaired_notes(ranking: Ranking, row: int) -> list[Markup]:
    pairs, features = ranking.pairs, ranking.features
    x = np.array([[feature.known[row] for feature in features]])
    broken = (p for p in pairs.close if pairs.excess(p, x[:, p.place], x[:, p.partner])[0])
    return [
        say("note.unpaired", name=features[j].shown_name, other=features[k].shown_name)
        for j, k in sorted({(min(p.place, p.partner), max(p.place, p.partner)) for p in broken})
    ]


def _named(explanation: Explanation, j: int) -> dict[str, object]:
    return {"name": explanation.ranking.features[j].shown_name, "value": explanation.value(j)}


def _is_usual(explanation: Explanation, j: int) -> bool:
    feature = explanation.ranking.features[j]
    if feature.is_category or explanation.far[j] or not feature.spread.count:
        return False
    usual = feature.usual_for(explanation.row)
    return _is_inside(explanation, j, usual)


def _is_inside(explanation: Explanation, j: int, usual: Usual) -> bool:
    """As the reader sees it, which is after rounding."""
    feature = explanation.ranking.features[j]
    ends = feature.show(usual.low), feature.show(usual.high)
    return bool(usual.low <= explanation.x[j] <= usual.high) or explanation.value(j) in ends


def _clause(explanation: Explanation, j: int) -> Markup:
    feature, value = explanation.ranking.features[j], explanation.x[j]
    if np.isnan(value):
        return say("why.gap", name=feature.shown_name)
    usual = feature.usual_for(explanation.row)
    named = _named(explanation, j) | {"rows": usual.rows}
    if not usual.spread.count:
        return say("why.unrecorded", **named)
    if feature.is_category:
        others = int(value) - (feature.basis == "table")
        key = "why.category" if others else "why.unique" if value else "why.new"
        return say(key, **named, n=trimmed(value), all=trimmed(len(feature.baseline)))
    if explanation.far[j] and feature.basis != "table" and not isinstance(feature, PeerFeature):
        low, high = feature.show(usual.spread.least), feature.show(usual.spread.most)
        key = (
            "beyond_estimate" if feature.basis == "record" else "never" if low == high else "beyond"
        )
        return say(f"why.{key}", **named, low=low, high=high)
    if _is_inside(explanation, j, usual):
        side, share = usual.spread.side_of(value)
        if usual.spread.is_in_the_middle(value) or share > 0.5:
            return say("why.inside", **named)
        return say(f"why.side.{side}", **named, percent=percent(max(share, 0.01)))
    low, high = (feature.show(end, trim=True) for end in (usual.low, usual.high))
    return say("why.single" if low == high else "why.outside", **named, low=low, high=high)


def _given_another(explanation: Explanation, j: int, strong: list[int]) -> Markup | None:
    """What the value would usually be, given the other value that it fits least, if any."""
    pairs, features, x = explanation.ranking.pairs, explanation.ranking.features, explanation.x
    if j not in pairs.places or np.isnan(x[j]):
        return None
    partners = [pair.partner for pair in pairs.close if pair.place == j]
    partners += [] if explanation.unpaired[j] else [k for k in strong if k in pairs.places]
    usuals = {
        k: features[j].usual_in(
            pairs.given(j, k, x[k], explanation.row), say(f"rows.{features[j].basis}")
        )
        for k in partners
        if not np.isnan(x[k]) and not explanation.far[k]
    }
    misses = {
        k: max(usual.low - x[j], x[j] - usual.high)
        for k, usual in usuals.items()
        if usual.spread.count and not _is_inside(explanation, j, usual)
        # If those rows just have what most rows have, the other value is beside the point.
        if explanation.unpaired[j] or not usual.low == usual.high == features[j].spread.median
    }
    if not misses:
        return None
    k = max(misses, key=misses.__getitem__)
    low, high = (features[j].show(end, trim=True) for end in (usuals[k].low, usuals[k].high))
    return say(
        "why.given_single" if low == high else "why.given",
        **_named(explanation, j),
        other=features[k].shown_name,
        other_value=explanation.value(k),
        rows=usuals[k].rows,
        low=low,
        high=high,
    )

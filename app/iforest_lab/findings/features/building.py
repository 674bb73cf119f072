"""Which kind of feature each scored column becomes."""

from collections.abc import Iterator

from iforest.utils.progress import Steps, part
from iforest_lab.findings.case import Case
from iforest_lab.findings.features import far
from iforest_lab.findings.features.category import Category
from iforest_lab.findings.features.model_inputs import model_features
from iforest_lab.findings.features.peers import Groups, PeerFeature
from iforest_lab.findings.features.quantity import Baseline, Feature, LogFeature
from iforest_lab.findings.options import Scoring


def build_features(case: Case, scoring: Scoring) -> Steps[list[Feature]]:
    features: list[Feature] = []
    for feature in _features(case, scoring):
        features.append(feature)
        yield (done := min(len(features) / max(len(scoring.scales), 1), 1))
        if isinstance(feature, PeerFeature):
            yield from part(feature.settle_limits(), done, done)
    return features


def _features(case: Case, scoring: Scoring) -> Iterator[Feature]:
    if case.model:
        yield from model_features(case, case.model)
        return
    columns, within = case.table.columns, scoring.within
    groups = None if within is None else Groups(columns[within], case.reference_column(within))
    for j, scale in scoring.scales.items():
        column, known = columns[j], case.reference_column(j)
        baseline = (
            Baseline("reference", known.numbers, far.beyond_reference) if known else Baseline()
        )
        if scale == "count" and not known:
            yield Feature(j, column)
        elif scale in ("category", "count"):
            yield Category(j, column, known)
        elif groups:
            yield PeerFeature(j, column, baseline, groups, log=scale == "log")
        else:
            yield (LogFeature if scale == "log" else Feature)(j, column, baseline)

"""The columns of the user's own model, which decides for itself what its forest sees."""

from collections.abc import Iterator

import numpy as np

from iforest import training_data
from iforest.utils.arrays import Floats
from iforest_lab.findings.case import Case
from iforest_lab.findings.features import far
from iforest_lab.findings.features.category import Category
from iforest_lab.findings.features.quantity import Baseline, Feature, Rows
from iforest_lab.findings.models.model import Input, Model
from iforest_lab.tables.column import Column
from iforest_lab.tables.texts import Texts

_CUTS_FOR_A_RANGE = 100


class ModelFeature(Feature):
    """A quantity that the forest takes as it is, or through the curve of a pipeline."""

    def __init__(self, column: Column, baseline: Baseline, model: Model, given: Input) -> None:
        super().__init__(-1 if given.column is None else given.column, column, baseline)
        self._curve, self._is_plain = given.curve, model.X is None or given.column is None
        mixed = given.column is None or given.column in model.mixed_columns
        self.is_editable = not mixed and (self._is_plain or given.curve is not None)
        if model.X is not None or model.forest.columns.allow_nan:
            self.gap_note = "model"

    def encode(self, values: Floats, rows: Rows) -> Floats:
        if self._curve is None:
            return values if self.gap_note == "model" else super().encode(values, rows)
        own, *seen = self._curve.T
        return np.column_stack([np.interp(values, own, one) for one in seen])

    def decode(self, seen: float, row: int) -> float | None:
        if self._curve is None:
            return seen if self._is_plain and np.isfinite(seen) else None
        own, first = self._curve.T[:2]
        return float(np.interp(seen, first, own)) if first[0] < first[-1] else None

    def excess(self, values: Floats, rows: Rows) -> Floats:
        """A mix may be further out than the column that put it there, which is the one to name."""
        excess = super().excess(values, rows)
        return excess.clip(max=1) if self.index < 0 else excess

    def can_be_reason(self, value: float, row: int) -> bool:
        return self.gap_note == "model" or super().can_be_reason(value, row)


class ModelCategory(Category):
    """An encoder gives the forest its own numbers for it, so any value may set a row apart."""

    gap_note = "model"

    def excess(self, values: Floats, rows: Rows) -> Floats:
        return super().excess(values, rows) if self.basis == "reference" else np.zeros(len(values))

    def can_be_reason(self, value: float, row: int) -> bool:
        return True


def model_features(case: Case, model: Model) -> Iterator[Feature]:
    """One for each of the model's inputs."""
    for given in model.inputs:
        if given.column is None:
            yield _mix(case, model, given)
            continue
        column, known = case.table.columns[given.column], case.reference_column(given.column)
        if given.is_category:
            feature = ModelCategory(given.column, column, known)
            if case.basis == "record":  # The counts in this table are not those of its training.
                feature.basis, feature.spread.count = "record", 0
            yield feature
        elif case.basis == "record":
            yield ModelFeature(column, _from_record(model, given), model, given)
        else:
            yield ModelFeature(column, _from_rows(known.numbers if known else None), model, given)


def _from_rows(reference: Floats | None) -> Baseline:
    return Baseline() if reference is None else Baseline("reference", reference, far.spans_beyond)


def _from_record(model: Model, given: Input) -> Baseline:
    unknown = Baseline("record", np.empty(0))
    if given.curve is None and given.column is not None and model.X is not None:
        return unknown
    values = training_data.quantiles(model.forest, given.places[0])
    if values is None:
        return unknown
    # The fewer cuts a column has, the further its thresholds fall short of its range.
    spans = max(1, _CUTS_FOR_A_RANGE / (model.forest.nodes.column == given.places[0]).sum())
    is_open = True, True
    if given.curve is not None:
        own, seen = given.curve.T[:2]
        own, seen = (own, seen) if seen[0] < seen[-1] else (own[::-1], seen[::-1])
        # Past the end of a step such as a clip or a bin, all values become the same one.
        span = values[-1] - values[0]
        if np.mean(np.minimum(values - seen[0], seen[-1] - values) < span / 100) > 0.05:
            return unknown
        is_open = values[0] - span / 10 > seen[0], values[-1] + span / 10 < seen[-1]
        is_open = is_open if own[0] < own[-1] else is_open[::-1]
        values = np.interp(values, seen, own)

    def limits(in_order: Floats) -> far.FarLimits:
        low, middle, high = far.spans_beyond(in_order, spans)
        return far.FarLimits(low if is_open[0] else -np.inf, middle, high if is_open[1] else np.inf)

    return Baseline("record", values, limits)


def _mix(case: Case, model: Model, given: Input) -> Feature:
    """A component that the pipeline has made of several columns."""
    assert model.X is not None
    place, numbers = given.places[0], model.X[:, given.places[0]]
    column = Column(given.name, "number", Texts.blank(len(numbers)), numbers)
    if case.basis == "record":
        return ModelFeature(column, _from_record(model, given), model, given)
    baseline = _from_rows(None if model.reference_X is None else model.reference_X[:, place])
    # The columns in it are checked for far-out values, and they are the better ones to name.
    return ModelFeature(column, baseline._replace(limits=lambda _: far.FarLimits()), model, given)

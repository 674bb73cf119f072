"""What the user has chosen for an analysis, and how links and lab files spell those choices."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from iforest_lab.findings.case import Case
from iforest_lab.findings.threshold import KINDS, STANDS_OUT, Threshold
from iforest_lab.messages import RefusalError


@dataclass(frozen=True)
class Setting[T: (int, float)]:
    """A number that the user can choose. The lesson's controls have the same bounds."""

    default: T
    bounds: tuple[T, T]

    def read(self, name: str, fields: Mapping[str, str]) -> T:
        low, high = self.bounds
        value = type(self.default)(fields.get(name, self.default))
        if not low <= value <= high:
            raise RefusalError("command.range", name=name, low=low, high=high)
        return value


SEED, TREES = Setting(0, (0, 999_999)), Setting(1000, (10, 2000))
SCORE, SHARE = Setting[float](STANDS_OUT, (0, 1)), Setting[float](1.0, (0, 100))
TOP = 10  # Its upper bound is the number of rows.


class Options(NamedTuple):
    """Columns are counted from 0."""

    scored: tuple[int, ...]
    names: int | None = None  # the column that names the rows
    seed: int = SEED.default
    trees: int = TREES.default
    threshold: Threshold = Threshold()


def read_options(case: Case, fields: Mapping[str, str]) -> Options:
    """From the fields of a link or a lab file, which count columns from 1. Any may be missing."""
    table, by = case.table, fields.get("by", KINDS[0])
    usual_names = 0 if table.usual_names is None else table.usual_names + 1
    names = Setting(usual_names, (0, len(table.columns))).read("names", fields)
    amounts = {
        "score": SCORE.read("score", fields),
        "top": Setting(min(TOP, len(table)), (0, len(table))).read("top", fields),
        "share": SHARE.read("share", fields),
    }
    if by not in amounts:
        raise ValueError(by)
    return Options(
        scored=read_changed(case, fields.get("changed", "")),
        names=names - 1 if names else None,
        seed=SEED.read("seed", fields),
        trees=TREES.read("trees", fields),
        threshold=Threshold(by, amounts[by]),
    )


def read_changed(case: Case, changed: str) -> tuple[int, ...]:
    """The scored columns, from those that are scored or left out against the default: "1_4"."""
    if not changed:
        return case.table.usual_scored
    scored = {int(j) - 1 for j in changed.split("_") if j} ^ set(case.table.usual_scored)
    if case.model:
        raise RefusalError("explain.own_model")
    if not scored or not scored <= set(range(len(case.table.columns))):
        raise ValueError(changed)
    return tuple(sorted(scored))


def write_changed(case: Case, scored: Iterable[int]) -> str:
    """The reverse of `read_changed`."""
    return "_".join(str(j + 1) for j in sorted(set(scored) ^ set(case.table.usual_scored)))

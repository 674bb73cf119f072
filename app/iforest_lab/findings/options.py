"""What the user has chosen for an analysis, and how links and lab files spell those choices."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from iforest_lab.findings.case import Case
from iforest_lab.findings.names import usual_names
from iforest_lab.findings.threshold import KINDS, STANDS_OUT, Threshold
from iforest_lab.messages import RefusalError
from iforest_lab.tables import roles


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
CARDS = Setting(10, (0, 200))
FAR = "flag", "list"
USES = "within", "time", "label"  # A column that is put to one of these is not scored.
# "log" is a quantity on a log scale. "count" is a category whose commonest value can stand out too.
ROLES = ("quantity", "log", *roles.ROLES[1:], "count")
SCORED_ROLES = "quantity", "log", "category", "count"


class Scoring(NamedTuple):
    """The choices that call for a new fit. Columns are counted from 0."""

    scales: dict[int, str]  # each scored column, and which of SCORED_ROLES it is scored as
    within: int | None = None
    seed: int = SEED.default
    trees: int = TREES.default


class Options(NamedTuple):
    scoring: Scoring
    threshold: Threshold
    roles: dict[int, str]  # those that the user has changed
    names: tuple[int, ...]  # the columns that name the rows
    time: int | None
    label: int | None
    cards: int  # in the report

    def role(self, case: Case, j: int) -> str:
        return self.roles.get(j) or case.training_column(j).role


def read_options(case: Case, fields: Mapping[str, str]) -> Options:
    """From the fields of a link or a lab file, which count columns from 1. Any may be missing."""
    table, by, far = case.table, fields.get("by", KINDS[0]), fields.get("far", FAR[0])
    amounts = {
        "auto": STANDS_OUT,
        "score": SCORE.read("score", fields),
        "top": Setting(min(TOP, len(table)), (0, len(table))).read("top", fields),
        "share": SHARE.read("share", fields),
    }
    if by not in amounts or far not in FAR:
        raise ValueError(by, far)
    column = Setting(0, (0, len(table.columns)))
    uses = [column.read(use, fields) for use in USES]
    within, time, label = (number - 1 if number else None for number in uses)
    changed_roles = read_roles(case, fields.get("roles", ""))
    scored = read_changed(case, fields.get("changed", ""))
    if case.model and within is not None:
        raise RefusalError("explain.own_model")
    if not case.model and not (scored := tuple(j for j in scored if j + 1 not in uses)):
        raise RefusalError("explain.last_column")
    for j in (*scored, *([] if within is None else [within])):
        if not case.can_compare(j):
            raise RefusalError("file.not_in_reference", name=table.columns[j].name)

    scales = {j: _scale(case, j, changed_roles.get(j)) for j in scored}
    names = fields.get("names", "")
    return Options(
        Scoring(scales, within, SEED.read("seed", fields), TREES.read("trees", fields)),
        Threshold(by, amounts[by], flags_far=far == "flag"),
        changed_roles,
        usual_names(table) if not names else () if names == "0" else read_columns(case, names),
        time,
        label,
        CARDS.read("cards", fields),
    )


def _scale(case: Case, j: int, role: str | None) -> str:
    if case.model:
        return "category" if j in case.model.categories else "quantity"
    if role in SCORED_ROLES:
        return role
    column = case.training_column(j)
    if column.numbers is None:
        return "category"
    # Rarity says nothing about numbers that never repeat.
    is_category = (role or column.role) in ("category", "code") and not column.seldom_repeats
    return "category" if is_category else "quantity"


def read_columns(case: Case, text: str) -> tuple[int, ...]:
    """From column numbers such as "1_4"."""
    columns = tuple(dict.fromkeys(int(number) - 1 for number in text.split("_") if number))
    if not all(0 <= j < len(case.table.columns) for j in columns):
        raise ValueError(text)
    return columns


def write_columns(columns: Iterable[int]) -> str:
    return "_".join(str(j + 1) for j in columns)


def read_changed(case: Case, changed: str) -> tuple[int, ...]:
    """The scored columns, from those that are scored or left out against the default."""
    if not changed:
        case.require_scored()
        return case.usual_scored
    if case.model:
        raise RefusalError("explain.own_model")
    return tuple(sorted({*read_columns(case, changed)} ^ {*case.usual_scored}))


def write_changed(case: Case, scored: Iterable[int]) -> str:
    return write_columns(sorted({*scored} ^ {*case.usual_scored}))


def read_roles(case: Case, text: str) -> dict[int, str]:
    """From changes such as "4_log~3_category"."""
    changes = {}
    for number, role in (change.split("_") for change in text.split("~") if text):
        (j,) = read_columns(case, number)
        if role not in roles_for(case, j):
            raise RefusalError("command.role", name=case.table.columns[j].name, role=role[:20])
        changes[j] = role
    return changes


def write_roles(case: Case, changes: Mapping[int, str]) -> str:
    usual = {j: case.training_column(j).role for j in changes}
    return "~".join(f"{j + 1}_{role}" for j, role in sorted(changes.items()) if role != usual[j])


def roles_for(case: Case, j: int) -> list[str]:
    """Those that this column could have."""
    if case.model and j in case.usual_scored:
        return []
    unfit = ("quantity", "log") if case.training_column(j).numbers is None else ("count",)
    return [role for role in ROLES if role not in unfit]


def from_version_1(case: Case, fields: Mapping[str, str]) -> dict[str, str]:
    """Version 1 scored every column of numbers, and text by its count, and flagged from 0.6."""
    upgraded, columns = {"by": "score", **fields, "far": "list"}, case.table.columns
    if case.model:
        return upgraded
    numbers, constants = (
        {j for j, column in enumerate(columns) if column.kind == kind}
        for kind in ("number", "constant")
    )
    try:
        scored = {*read_columns(case, fields.get("changed", ""))} ^ (numbers or constants)
    except ValueError:
        return upgraded  # It is refused when it is read.
    changes = {j: "count" if columns[j].numbers is None else "quantity" for j in scored}
    return upgraded | {"changed": write_changed(case, scored), "roles": write_roles(case, changes)}

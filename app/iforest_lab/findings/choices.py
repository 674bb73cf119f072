"""Choices as the commands and Python take them, by column name, turned into a link's fields."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from iforest_lab.findings import options
from iforest_lab.findings.case import Case
from iforest_lab.findings.threshold import KINDS
from iforest_lab.messages import RefusalError


def with_choices(case: Case, saved: Mapping[str, str], chosen: Mapping[str, Any]) -> dict[str, str]:
    """`saved` are fields from a lab file, and the choices overrule them. None is no choice."""
    chosen = {name: value for name, value in chosen.items() if value is not None}
    fields = {**saved, **_numbers(case, chosen), **_scored(case, saved, chosen)}
    for use in options.USES:
        if use in chosen:
            fields[use] = options.write_columns(_places(case, chosen[use])) or "0"
    if "names" in chosen:
        fields["names"] = options.write_columns(_places(case, chosen["names"])) or "0"
    options.read_options(case, fields)
    return fields


def usable(case: Case, saved: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The saved fields that can be used, and the names of those that cannot."""
    good: dict[str, str] = {}
    for name in sorted(saved, key=lambda name: name != "changed"):  # Others depend on the columns.
        with suppress(ValueError):
            options.read_options(case, good | {name: saved[name]})
            good[name] = saved[name]
    return good, [name for name in saved if name not in good]


def _numbers(case: Case, chosen: Mapping[str, Any]) -> dict[str, str]:
    lines = [kind for kind in KINDS if kind in chosen]
    if len(lines) > 1:
        raise ValueError(f"give only one of {' and '.join(lines)}")
    values: dict[str, object]
    values = {"far": "list"} if "score" in chosen else {}  # A score that is asked for is the rule.
    values |= {n: chosen[n] for n in ("seed", "trees", "cards", "far", *lines) if n in chosen}
    if "top" in chosen:
        values["top"] = min(chosen["top"], len(case.table))
    values |= [("by", kind) for kind in lines]
    return {name: str(value) for name, value in values.items()}


def _scored(case: Case, saved: Mapping[str, str], chosen: Mapping[str, Any]) -> dict[str, str]:
    roles = {_place(case, name): role for name, role in dict(chosen.get("roles", ())).items()}
    include, exclude = (_places(case, chosen.get(which, ())) for which in ("include", "exclude"))
    if not (roles or include or exclude):
        return {}
    for j, role in roles.items():
        if role not in options.roles_for(case, j):
            raise RefusalError("command.role", name=case.table.columns[j].name, role=role)
    scored = {*case.usual_scored} ^ {*options.read_columns(case, saved.get("changed", ""))}
    scored -= {*roles}
    scored |= {j for j, role in roles.items() if role in options.SCORED_ROLES}
    scored = {*scored, *include} - {*exclude}
    if not scored:
        case.require_scored()
        raise RefusalError("explain.last_column")
    return {
        "changed": options.write_changed(case, scored),
        "roles": options.write_roles(
            case, options.read_roles(case, saved.get("roles", "")) | roles
        ),
        "what_if": "",  # A saved edit may be to a column that is no longer scored.
    }


def _places(case: Case, names: Any) -> list[int]:
    several = [names] if isinstance(names, str | int) else names
    return [_place(case, name) for name in several if name != ""]


def _place(case: Case, name: object) -> int:
    place = case.table.place_of(" ".join(str(name).split()))
    if place is None:
        names = ", ".join(column.name for column in case.table.columns[:30])
        raise RefusalError("command.no_column", name=name, names=names)
    return place

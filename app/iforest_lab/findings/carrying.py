"""The user's choices, carried over when their file is read in another way."""

from collections.abc import Iterable, Mapping

import numpy as np

from iforest_lab.findings import options
from iforest_lab.findings.case import Case


def carried(fields: Mapping[str, str], old: Case, new: Case) -> dict[str, str]:
    """A column is followed by its name, or else by its place, and a row by its line."""
    is_same_sheet = old.table.sheet == new.table.sheet
    is_as_wide = len(old.table.columns) == len(new.table.columns)

    def place(j: int) -> int | None:
        by_name = new.table.place_of(old.table.columns[j].name)
        return j if by_name is None and is_same_sheet and is_as_wide else by_name

    def places(columns: Iterable[int]) -> list[int]:
        return [k for k in map(place, columns) if k is not None]

    before, changed = (
        options.read_options(old, fields),
        {*options.read_columns(old, fields["changed"])},
    )
    added, removed = (
        places(side) for side in (changed - {*old.usual_scored}, changed & {*old.usual_scored})
    )
    scored = {*new.usual_scored, *filter(new.can_compare, added)} - {*removed}
    roles = {
        k: role
        for j, role in before.roles.items()
        for k in places([j])
        if role in options.roles_for(new, k)
    }
    result = dict(fields) | {
        "changed": options.write_changed(new, scored),
        "roles": options.write_roles(new, roles),
    }
    if fields["names"] not in ("", "0"):
        result["names"] = options.write_columns(places(before.names))
    for use in options.USES:
        result[use] = (
            options.write_columns(places(options.read_columns(old, fields[use].lstrip("0")))) or "0"
        )

    row = int(fields.get("row", 0)) if is_same_sheet else 0
    line = old.table.lines[row - 1] if row else 0
    row = int(np.argmax(new.table.lines == line)) + 1 if line in new.table.lines else 0
    is_as_it_was = row and all(place(j) == j for j in before.scoring.scales)
    return result | {"row": str(row)} | ({} if is_as_it_was else {"what_if": ""})

"""What each column of the table is used for, and where the line lies."""

from collections.abc import Mapping

import param

from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.findings.analysis import labels_of, timeline_of
from iforest_lab.findings.episodes import Timeline
from iforest_lab.findings.labels import Labels
from iforest_lab.findings.names import RowNames
from iforest_lab.findings.options import (
    FAR,
    SCORE,
    SCORED_ROLES,
    SHARE,
    TOP,
    TREES,
    USES,
    Options,
    Scoring,
    from_version_1,
    read_changed,
    read_options,
    roles_for,
    write_changed,
    write_columns,
    write_roles,
)
from iforest_lab.findings.threshold import KINDS
from iforest_lab.lessons.explain.uploads import UploadLesson
from iforest_lab.messages import RefusalError
from iforest_lab.ui.lesson import action, choice, derived_from

_OF_COLUMNS = "changed", "roles", "names", *USES
_LONG = 20_000  # rows


class OptionsLesson(UploadLesson):
    """Its settings are those of `findings.options`, which also checks them."""

    link_version = 2

    trees = param.Integer(default=TREES.default, bounds=TREES.bounds)
    changed = param.String(default="", doc="Columns scored or left out against the default: 1_4.")
    roles = param.String(default="", doc="Roles that the user has changed: 4_log~3_category.")
    names = param.String(default="", doc="Columns that name the rows, if not the usual; 0 is none.")
    within = param.Integer(default=0, bounds=(0, 8), doc="The column of each row's group, or 0.")
    time = param.Integer(default=0, bounds=(0, 8))
    label = param.Integer(default=0, bounds=(0, 8))
    by = choice(KINDS)
    score = param.Number(default=SCORE.default, bounds=SCORE.bounds, step=0.005)
    top = param.Integer(default=TOP, bounds=(0, 250))
    share = param.Number(default=SHARE.default, bounds=SHARE.bounds, step=0.1)
    far = choice(FAR)

    @derived_from("case", "seed", "trees", *_OF_COLUMNS, "by", "score", "top", "share", "far")
    def options(self) -> Options:
        return read_options(self.case, self.fields)

    @property
    def scoring(self) -> Scoring:
        return self.options.scoring

    @derived_from("case", "names")
    def row_names(self) -> RowNames:
        return RowNames(self.data, self.options.names)

    @derived_from("case", "time", "within")
    def timeline(self) -> Timeline | None:
        return timeline_of(self.case, self.options.time, self.scoring.within)

    @derived_from("case", "label")
    def labels(self) -> Labels | None:
        return labels_of(self.case, self.options.label)

    def upgraded(self, fields: Mapping[str, str]) -> Mapping[str, str]:
        return from_version_1(self.case, fields)

    @action
    def toggle(self, column: int) -> None:
        """Score a column that is left out, or leave out one that is scored."""
        scored = self._ticked ^ {column}
        self._change(changed=write_changed(self.case, scored))

    @action
    def give_role(self, column: int, role: str) -> None:
        """A column is scored or not as suits its new role, and is put to the use that it names."""
        if role not in roles_for(self.case, column):
            raise RefusalError("notice.bad_value")
        changes = {use: "0" for use in USES if getattr(self, use) == column + 1}
        changes["roles"] = write_roles(self.case, self.options.roles | {column: role})
        if not self.case.model:
            scored = self._ticked - {column} | ({column} if role in SCORED_ROLES else set())
            changes["changed"] = write_changed(self.case, scored)
        if role in ("name", "time", "label"):
            changes["names" if role == "name" else role] = str(column + 1)
        self._change(**changes)

    @action
    def toggle_name(self, column: int) -> None:
        self._change(names=write_columns(sorted({*self.options.names} ^ {column})) or "0")

    @property
    def _ticked(self) -> frozenset[int]:
        return frozenset(read_changed(self.case, self.changed))

    def _change(self, **changes: str) -> None:
        """Several settings at once, or none of them. Going through a long column is a job."""
        is_long = self.irreplaceable and len(self.data) > _LONG
        is_being_opened = self.loading and self.loading.pending
        if is_long and changes.keys() & {"names", *USES} and not is_being_opened:
            self.loading = Job(self._change_slowly(changes))
        else:
            self._change_now(changes)

    def _change_slowly(self, changes: dict[str, str]) -> Steps[None]:
        yield 0
        self._change_now(changes)
        _ = self.timeline, self.labels, self.row_names.by_hash

    def _change_now(self, changes: dict[str, str]) -> None:
        self._check(changes)
        self.param.update(
            {name: UploadLesson._parse(self, name, text) for name, text in changes.items()}
        )

    def _check(self, changes: dict[str, str]) -> None:
        try:
            chosen = read_options(self.case, self.fields | changes)
        except RefusalError:
            raise
        except ValueError as error:
            raise RefusalError("notice.bad_value") from error
        if "time" in changes:
            timeline_of(self.case, chosen.time, None)
        if "label" in changes:
            labels_of(self.case, chosen.label)

    @action
    def set(self, name: str, text: str) -> None:
        if name in _OF_COLUMNS:
            self._change(**{name: text})
        else:
            super().set(name, text)

    def start_over(self) -> None:
        self.param.top.bounds = 0, len(self.data)
        self.set_up(changed="", roles="", names="", **dict.fromkeys(USES, 0))
        for use in USES:
            self.param[use].bounds = 0, len(self.data.columns)
        self.set_up(by=KINDS[0], far=FAR[0], top=min(TOP, len(self.data)))

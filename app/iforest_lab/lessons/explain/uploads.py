"""The lesson's table, and the ways in which another takes its place."""

import base64
from dataclasses import dataclass, field, replace
from typing import Any

import param

from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.findings import lab_file
from iforest_lab.findings.case import Case
from iforest_lab.lessons.explain import tokens
from iforest_lab.messages import RefusalError
from iforest_lab.tables.sample import sample
from iforest_lab.tables.source import OPTIONS, Source
from iforest_lab.tables.table import Table, read_table
from iforest_lab.ui.lesson import Lesson, MissingError, action

UPLOADED = "uploaded"


@dataclass
class Upload:
    """A file on its way from the browser, piece by piece."""

    name: str
    size: int
    data: bytearray = field(default_factory=bytearray)


class TableLesson(Lesson):
    """A new table replaces the old one only once it has been read, so a refusal loses nothing."""

    table = param.String(default="", doc='A token, "uploaded", or nothing for the made-up table.')

    def __init__(self, **settings: object) -> None:
        self.case = Case(sample())
        self.offered = _contents(self.case)  # the last file tried, whose reading can be changed
        self.upload: Upload | None = None
        self.loading: Job[None] | None = None
        super().__init__(**settings)

    @property
    def data(self) -> Table:
        return self.case.table

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.loading] if self.loading else []

    @property
    def irreplaceable(self) -> bool:
        return bool(self.table == UPLOADED)

    def link_fields(self) -> dict[str, object]:
        """A link cannot bring back an upload, so it tells nothing about one."""
        return {"table": UPLOADED} if self.irreplaceable else super().link_fields()

    def afresh(self) -> Lesson:
        """The settings are reset, but the user's table stays."""
        lesson = type(self)()
        lesson.use(self.case, self.table)
        return lesson

    def start_over(self) -> None:
        """Reset whatever belonged to the previous table."""

    def use(self, case: Case, token: str) -> None:
        self.case, self.offered, self.table = case, _contents(case), token
        self.start_over()

    def restore(self, settings: dict[str, str]) -> None:
        """Apply the settings from a saved lab file."""
        try:
            for name in self.settings():
                if name in settings and name != "table":
                    self.set(name, settings[name])
        except RefusalError as refusal:
            raise RefusalError("file.saved") from refusal

    @action
    def set(self, name: str, text: str) -> None:
        if name == "table":
            if not (case := tokens.case_with(text) if text else Case(sample())):
                raise MissingError("explain.gone" if text == UPLOADED else "explain.bad_token")
            self.use(case, text)
        elif name == "sheet" or text in OPTIONS.get(name, ()):
            changes: dict[str, Any] = {name: text}
            source = replace(self.offered.source, **changes)
            self.loading = Job(self._load(self.offered._replace(source=source)))
        else:
            super().set(name, text)

    @action
    def begin_upload(self, name: str, size: int) -> None:
        self.upload = None
        self.limits.check("megabytes", size / 1e6)
        self.upload = Upload(str(name)[:200], size)

    @action
    def add_to_upload(self, piece: str) -> None:
        """No more is taken than was announced."""
        if upload := self.upload:
            upload.data += base64.b64decode(piece)[: upload.size - len(upload.data)]
            if len(upload.data) >= upload.size:
                self.upload = None
                file = Source(upload.name, bytes(upload.data), limits=self.limits)
                self.loading = Job(self._unpack_and_load(file))

    @action
    def drop_upload(self) -> None:
        self.upload = self.loading = None

    def _unpack_and_load(self, file: Source) -> Steps[None]:
        yield 0
        yield from self._load(lab_file.unpack(file))

    def _load(self, contents: lab_file.Contents) -> Steps[None]:
        try:
            table = yield from read_table(contents.source)
            table.require_scored()
        except RefusalError as refusal:
            if refusal.notice.key in ("file.decimal", "file.no_numbers", "file.nothing_scored"):
                # An option may settle it.
                self.offered, self.tab = contents._replace(settings={}), "file"
            raise
        before = self.case, self.table, {name: str(getattr(self, name)) for name in self.settings()}
        try:
            self.use(Case(table, contents.model), UPLOADED)
            self.restore(contents.settings)
        except RefusalError:
            self.use(*before[:2])
            self.restore(before[2])
            raise


def _contents(case: Case) -> lab_file.Contents:
    return lab_file.Contents(case.table.source, case.model, {})

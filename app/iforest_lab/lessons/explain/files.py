"""The lesson's table, and the ways in which another takes its place."""

import base64
from dataclasses import dataclass, field, replace
from typing import Any

import param

from iforest.steps import Steps
from iforest_lab.jobs import Job
from iforest_lab.lessons.base import Lesson, MissingError, action
from iforest_lab.tables import saved, shelf
from iforest_lab.tables.sample import sample
from iforest_lab.tables.source import OPTIONS, Source, within
from iforest_lab.tables.table import Table, read_table
from iforest_lab.text import RefusalError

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
        self.data = sample()
        self.offered = self.data.source  # the last file tried, whose reading can be changed
        self.upload: Upload | None = None
        self.loading: Job[None] | None = None
        super().__init__(**settings)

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
        lesson.use(self.data, self.table)
        return lesson

    def start_over(self) -> None:
        """Reset whatever belonged to the previous table."""

    def use(self, table: Table, token: str) -> None:
        self.data, self.offered, self.table = table, table.source, token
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
            if not (table := shelf.take(text) if text else sample()):
                raise MissingError("explain.gone" if text == UPLOADED else "explain.bad_token")
            self.use(table, text)
        elif name == "sheet" or text in OPTIONS.get(name, ()):
            changes: dict[str, Any] = {name: text}
            self.loading = Job(self._load(replace(self.offered, **changes)))
        else:
            super().set(name, text)

    @action
    def begin_upload(self, name: str, size: int) -> None:
        self.upload = None
        within("megabytes", size / 1e6)
        self.upload = Upload(str(name)[:200], size)

    @action
    def add_to_upload(self, piece: str) -> None:
        """No more is taken than was announced."""
        if upload := self.upload:
            upload.data += base64.b64decode(piece)[: upload.size - len(upload.data)]
            if len(upload.data) >= upload.size:
                self.upload = None
                self.loading = Job(self._load(Source(upload.name, bytes(upload.data))))

    @action
    def drop_upload(self) -> None:
        self.upload = self.loading = None

    def _load(self, file: Source) -> Steps[None]:
        yield 0
        source, settings = saved.unpack(file)
        try:
            table = yield from read_table(source)
            table.require_scored()
        except RefusalError as refusal:
            if refusal.notice.key in ("file.decimal", "file.no_numbers", "file.nothing_scored"):
                self.offered, self.tab = source, "file"  # An option may settle it.
            raise
        before = self.data, self.table, {name: str(getattr(self, name)) for name in self.settings()}
        try:
            self.use(table, UPLOADED)
            self.restore(settings)
        except RefusalError:
            self.use(*before[:2])
            self.restore(before[2])
            raise

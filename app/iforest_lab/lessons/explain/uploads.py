"""The lesson's table, and the ways in which another takes its place."""

import base64
from dataclasses import dataclass, field, replace
from typing import Any

import param

from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.findings import lab_file
from iforest_lab.findings.case import Case
from iforest_lab.findings.examples import EXAMPLES, example
from iforest_lab.findings.lab_file import Contents
from iforest_lab.lessons.explain import tokens
from iforest_lab.messages import RefusalError
from iforest_lab.tables.source import OPTIONS, Source
from iforest_lab.tables.table import Table
from iforest_lab.ui.lesson import Lesson, MissingError, action

UPLOADED = "uploaded"
_AN_OPTION_MAY_SETTLE = "file.decimal", "file.no_numbers", "file.nothing_scored", "file.few_rows"


@dataclass
class Upload:
    """A file on its way from the browser, piece by piece."""

    name: str
    size: int
    is_reference: bool
    data: bytearray = field(default_factory=bytearray)


class TableLesson(Lesson):
    """A new table replaces the old one only once it has been read, so a refusal loses nothing."""

    table = param.String(
        default="", doc='A token, "uploaded", or a made-up case; "" is the orders.'
    )

    def __init__(self, **settings: object) -> None:
        self.case = example().case
        self.offered = Contents.of(self.case)  # the last file tried, whose reading can be changed
        self.upload: Upload | None = None
        self.loading: Job[None] | None = None
        super().__init__(**settings)

    @property
    def data(self) -> Table:
        return self.case.table

    @property
    def is_made_up(self) -> bool:
        return self.table in ("", *EXAMPLES)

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
        if not self.is_made_up:
            lesson.use(self.case, self.table)
            if not self.case.usual_scored:  # It could only be opened with a choice of columns.
                lesson.restore({"changed": self.fields["changed"]})
        return lesson

    @property
    def fields(self) -> dict[str, str]:
        """Every setting, as text."""
        return {name: str(getattr(self, name)) for name in self.settings()}

    def start_over(self) -> None:
        """Reset whatever belonged to the previous table."""

    def use(self, case: Case, token: str) -> None:
        self.case, self.offered, self.table = case, Contents.of(case), token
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
        if name == "table" and text in ("", *EXAMPLES):
            self.use(example(text).case, text)
            self.restore(example(text).fields)
        elif name == "table":
            if not (case := tokens.case_with(text)):
                raise MissingError("explain.gone" if text == UPLOADED else "explain.bad_token")
            self.use(case, text)
        elif name == "sheet" or text in OPTIONS.get(name, ()):
            changes: dict[str, Any] = {name: text}
            source = replace(self.offered.source, **changes)
            self.loading = Job(self._load(self.offered._replace(source=source)))
        else:
            super().set(name, text)

    @action
    def begin_upload(self, name: str, size: int, purpose: str = "table") -> None:
        self.upload = None
        self.limits.check("megabytes", size / 1e6)
        self.upload = Upload(str(name)[:200], size, is_reference=purpose == "reference")

    @action
    def add_to_upload(self, piece: str) -> None:
        """No more is taken than was announced."""
        if upload := self.upload:
            upload.data += base64.b64decode(piece)[: upload.size - len(upload.data)]
            if len(upload.data) >= upload.size:
                self.upload = None
                file = Source(upload.name, bytes(upload.data), limits=self.limits)
                self.loading = Job(
                    (self._open_reference if upload.is_reference else self._open)(file)
                )

    @action
    def drop_upload(self) -> None:
        self.upload = self.loading = None

    @action
    def drop_reference(self) -> None:
        self.loading = Job(self._change_reference(None))

    def _open(self, file: Source) -> Steps[None]:
        """The user's reference stays, so that one table after another can be compared with it."""
        yield 0
        contents = lab_file.unpack(file)
        if self.case.reference and not self.is_made_up and contents.source is file:
            try:
                return (yield from self._load(contents.with_reference(self.case.reference.source)))
            except RefusalError as refusal:
                if refusal.notice.key != "file.unlike_reference":
                    raise
        yield from self._load(contents)

    def _open_reference(self, file: Source) -> Steps[None]:
        yield 0
        reading = {name: getattr(self.offered.source, name) for name in ("decimal", "encoding")}
        source = lab_file.unpack(replace(file, **reading)).source
        if self.is_made_up and self.offered.source is self.data.source:
            yield from self._load(Contents(source, reference=source))  # Its table is yet to come.
        else:
            yield from self._change_reference(source)

    def _change_reference(self, source: Source | None) -> Steps[None]:
        """The choices that do not depend on the reference are kept."""
        is_open = self.offered.source is self.data.source
        kept = ("names", "time", "label", "row", "tab") if is_open else ()
        settings = {name: self.fields[name] for name in kept}
        yield from self._load(self.offered.with_reference(source)._replace(settings=settings))

    def _load(self, contents: Contents) -> Steps[None]:
        try:
            case, settings = yield from contents.read()
            if not settings.get("changed"):
                case.require_scored()
        except RefusalError as refusal:
            is_another = contents.source is not self.data.source
            if refusal.notice.key in _AN_OPTION_MAY_SETTLE and is_another:
                self.offered, self.tab = contents._replace(settings={}), "file"
            raise
        before = self.case, self.table, self.fields
        try:
            self.use(case, UPLOADED)
            self.restore(settings)
        except RefusalError:
            self.use(*before[:2])
            self.restore(before[2])
            raise

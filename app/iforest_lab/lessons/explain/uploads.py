"""Files on their way from the browser, which keeps them and brings them back after a reload."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.findings import lab_file
from iforest_lab.findings.examples import EXAMPLES, example
from iforest_lab.findings.lab_file import Contents
from iforest_lab.lessons.explain import tokens
from iforest_lab.lessons.explain.tables import Offer, TableLesson
from iforest_lab.messages import RefusalError
from iforest_lab.tables.source import Source, file_name
from iforest_lab.ui.lesson import action

type Files = dict[str, Contents]  # by their origin


@dataclass
class Upload:
    """It arrives piece by piece, and goes on from where it was if the visitor looks away."""

    origin: str
    name: str
    size: int
    file: io.BytesIO = field(default_factory=io.BytesIO)  # which hands over its bytes with no copy

    @property
    def received(self) -> int:
        return self.file.tell()


class UploadLesson(TableLesson):
    def __init__(self, **settings: object) -> None:
        self._uploads: list[Upload] = []
        self._then: Callable[[Files], Steps[None]] | None = None
        super().__init__(**settings)

    @property
    def upload(self) -> Upload | None:
        """The one that is being received."""
        return next((one for one in self._uploads if one.received < one.size), None)

    @property
    def keepsake(self) -> dict[str, object]:
        if not self.irreplaceable:
            return {"is_wanted": self.table == "" and not self._uploads and not self.loading}
        reference = self.case.reference
        return {
            "origins": self.origins,
            "reading": self.data.source.reading,
            "reference": reference.source.reading if reference else None,
            "settings": self.fields,
        }

    @action
    def begin_upload(self, name: str, size: int, purpose: str = "table", origin: str = "") -> None:
        opening = self._open_reference if purpose == "reference" else self._open_table
        self._receive([Upload(origin, name, size)], partial(opening, origin))

    @action
    def bring_back(self, keepsake: dict[str, Any], files: list[dict[str, Any]]) -> None:
        """`files` are the origin, name and size of those that the browser has kept."""
        uploads = [Upload(file["origin"], file["name"], file["size"]) for file in files[:2]]
        self._receive(uploads, partial(self._open_again, keepsake))

    @action
    def add_to_upload(self, origin: str, start: int, piece: str) -> None:
        """No more is taken than was announced, and nothing of a file that has been replaced."""
        if (upload := self.upload) and (origin, start) == (upload.origin, upload.received):
            upload.file.write(base64.b64decode(piece)[: upload.size - upload.received])
            self._open_if_whole()

    @action
    def drop_upload(self) -> None:
        self._uploads, self._then, self.loading = [], None, None

    @action
    def forget(self) -> None:
        self.drop_upload()
        self.set("table", "")

    def _receive(self, uploads: list[Upload], then: Callable[[Files], Steps[None]]) -> None:
        self.drop_upload()
        for upload in uploads:
            self.limits.check("megabytes", upload.size / 1e6)
        self._uploads, self._then = uploads, then
        self._open_if_whole()

    def _open_if_whole(self) -> None:
        if self._then and not self.upload:
            self.loading = Job(self._unpack(self._uploads, self._then))
            self._uploads, self._then = [], None

    def _unpack(self, uploads: list[Upload], then: Callable[[Files], Steps[None]]) -> Steps[None]:
        yield 0
        files = {}
        for upload in uploads:
            source = Source(file_name(upload.name), upload.file.getvalue(), limits=self.limits)
            files[upload.origin] = lab_file.unpack(source)
            upload.file.close()
        yield from then(files)

    def _open_table(self, origin: str, files: Files) -> Steps[None]:
        """The user's reference stays, so that one table after another can be compared with it."""
        contents, reference = files[origin], self.case.reference
        if reference and not self.is_made_up and not contents.settings:
            origins = {
                "table": origin,
                "reference": self.origins.get("reference", self.origins["table"]),
            }
            try:
                return (
                    yield from self.load(Offer(contents.with_reference(reference.source), origins))
                )
            except RefusalError as refusal:
                if refusal.notice.key != "file.unlike_reference":
                    raise
        yield from self.load(Offer(contents, {"table": origin}))

    def _open_reference(self, origin: str, files: Files) -> Steps[None]:
        (contents, origins), source = self.offer, _reference_in(files[origin])
        if not files[origin].settings:
            source = replace(
                source, decimal=contents.source.decimal, encoding=contents.source.encoding
            )
        if self.is_made_up and not self.refused:  # Its table is yet to come.
            contents, origins = Contents(source), {"table": origin}
        yield from self.load(
            Offer(contents.with_reference(source), origins | {"reference": origin})
        )

    def _open_again(self, keepsake: dict[str, Any], files: Files) -> Steps[None]:
        origins = keepsake["origins"]
        table = files.get(origins["table"]) or _opened_here(origins["table"])
        reference = None
        if keepsake["reference"]:
            origin = origins.get("reference", origins["table"])
            reference = _reference_in(files.get(origin) or _opened_here(origin))
            reference, _ = reference.read_as(keepsake["reference"])
        source, _ = table.source.read_as(keepsake["reading"])
        yield from self.load(
            Offer(Contents(source, table.model, reference, keepsake["settings"]), origins)
        )


def _reference_in(contents: Contents) -> Source:
    return contents.reference or contents.source


def _opened_here(token: str) -> Contents:
    if not (case := example(token).case if token in EXAMPLES else tokens.case_with(token)):
        raise RefusalError("explain.gone")
    return Contents.of(case)

"""The saved lab file: a zip of the settings, the table's own file, and any reference and model."""

import io
import json
import zipfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from iforest.utils.progress import Steps, part
from iforest_lab.findings.case import Case
from iforest_lab.findings.models.model import Model
from iforest_lab.findings.models.storing import read_model, write_model
from iforest_lab.findings.options import from_version_1
from iforest_lab.messages import RefusalError
from iforest_lab.tables.limits import USUAL_LIMITS, Limits
from iforest_lab.tables.reading import read_table
from iforest_lab.tables.source import Source, file_name
from iforest_lab.tables.table import Table

VERSION, SUFFIX = 2, ".iflab"
_MANIFEST, _PIECE = "lab.json", 1 << 21


class Contents(NamedTuple):
    """What a file holds. A plain table has only its source."""

    source: Source
    model: Model | None = None
    reference: Source | None = None
    settings: dict[str, str] = {}  # noqa: RUF012
    version: int = VERSION
    unusable: tuple[str, ...] = ()  # saved options for reading that had to be dropped

    @classmethod
    def of(cls, case: Case) -> Contents:
        return cls(case.table.source, case.model, case.reference.source if case.reference else None)

    def with_reference(self, reference: Source | None) -> Contents:
        if self.model and self.model.X is not None:  # The pipeline's steps are not at hand.
            raise RefusalError("file.pipeline_reference")
        return self._replace(reference=reference)

    def read(self) -> Steps[tuple[Case, dict[str, str]]]:
        """The case, and its settings as this version spells them."""
        share = (
            len(self.source.data) / (len(self.source.data) + len(self.reference.data) + 1)
            if self.reference
            else 1
        )
        least_rows = 1 if self.model or self.reference else 2
        table = yield from part(read_table(self.source, least_rows), 0, share)
        reference = None
        if self.reference:
            reference = yield from part(read_table(self.reference), share, 1)
        case = Case(table, self.model, reference)
        if self.model and not _fits(self.model, case):
            raise RefusalError("file.saved")
        case.require_model_columns()
        return case, from_version_1(case, self.settings) if self.version < 2 else self.settings


def _fits(model: Model, case: Case) -> bool:
    columns = [*case.usual_scored, *model.mixed_columns]
    if not all(0 <= j < len(case.table.columns) for j in columns):
        return False
    seen = [0 if X is None else len(X) for X in (model.X, model.reference_X)]
    return model.X is None or seen == [len(case.table), len(case.reference or ())]


def save(case: Case, settings: dict[str, str]) -> Steps[bytes]:
    """`settings` are the lesson's, as in a link."""
    sources = {"table": case.table.source}
    manifest = {"version": VERSION, "settings": settings, "reading": _reading(case.table)}
    if case.reference:
        sources["reference"] = case.reference.source
        manifest["reference"] = _reading(case.reference)
    file, done = io.BytesIO(), 0
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if case.model:
            manifest["model"] = write_model(archive, case.model)
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
        for name, source in sources.items():
            with archive.open(name, "w") as copy:
                for start in range(0, len(source.data), _PIECE):
                    done += copy.write(source.data[start : start + _PIECE])
                    yield done / sum(len(source.data) for source in sources.values())
    return file.getvalue()


def _reading(table: Table) -> dict[str, Any]:
    """The sheet is named, so that a later release cannot choose another."""
    return table.source.reading | {"sheet": table.sheet}


def file_at(path: Path) -> Contents:
    USUAL_LIMITS.check("megabytes", path.stat().st_size / 1e6)
    return unpack(Source(file_name(path.name), path.read_bytes()))


def unpack(source: Source) -> Contents:
    """The table and settings in a saved lab file. Any other file is its own table."""
    source.limits.check("megabytes", len(source.data) / 1e6)
    # A zip file lists its parts at its end.
    is_renamed = source.is_workbook and _MANIFEST.encode() in source.data[-100_000:]
    if not source.name.lower().endswith(SUFFIX) and not is_renamed:
        return Contents(source)
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            source.limits.check_unpacked(archive)
            return _read(archive, source.limits)
    except RefusalError:
        raise
    except Exception as error:  # Damage can show in the zip, the JSON or the arrays.
        raise RefusalError("file.saved") from error


def _unzipped(archive: zipfile.ZipFile, name: str) -> bytes:
    """Piece by piece, so that the server's other threads need not wait."""
    with archive.open(name) as file:
        return b"".join(iter(partial(file.read, _PIECE), b""))


def _read(archive: zipfile.ZipFile, limits: Limits) -> Contents:
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["version"] > VERSION:
        raise RefusalError("file.newer")
    version, sources, unusable = manifest["version"], {}, list[str]()
    for part_name, key in ("table", "reading"), ("reference", "reference"):
        if part_name == "table" or manifest.get(key):
            source = Source(
                part_name, _unzipped(archive, part_name), version=version, limits=limits
            )
            sources[part_name], bad = source.read_as(manifest[key])
            unusable += bad
    return Contents(
        sources["table"],
        read_model(archive, manifest["model"]) if manifest.get("model") else None,
        sources.get("reference"),
        {str(name): str(value) for name, value in manifest["settings"].items()},
        version,
        tuple(unusable),
    )

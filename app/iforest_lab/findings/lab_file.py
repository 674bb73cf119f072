"""The saved lab file: a zip of the settings, the table's own file and any model of the user's."""

import io
import json
import zipfile
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from iforest import IsolationForest
from iforest.engine.record import Nodes
from iforest.scoring import c
from iforest.sklearn_models import sklearn_c
from iforest.utils.progress import Steps
from iforest.utils.validation import Columns
from iforest_lab.findings.case import Case
from iforest_lab.messages import RefusalError
from iforest_lab.tables.limits import Limits
from iforest_lab.tables.source import OPTIONS, Source

VERSION, SUFFIX = 1, ".iflab"
_MANIFEST, _PIECE = "lab.json", 1 << 21
_READING = "name", "sheet", *OPTIONS, "verbatim"
_NODES = {"depth": "<i8", "size": "<i8", "column": "<i8"} | dict.fromkeys(
    ["threshold", "low", "high"], "<f8"
)


class Contents(NamedTuple):
    """What a file holds. A plain table has only its source."""

    source: Source
    model: IsolationForest | None
    settings: dict[str, str]


def save(case: Case, settings: dict[str, str]) -> Steps[bytes]:
    """`settings` are the lesson's, as in a link."""
    source = case.table.source
    manifest = {"version": VERSION, "settings": settings}
    manifest["reading"] = {name: getattr(source, name) for name in _READING}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if model := case.model:
            manifest["model"] = {
                "columns": source.chosen_columns,
                "psi": model.psi,
                "c": "exact" if model.nodes.c is c else "scikit-learn",
            }
            for name, kind in _NODES.items():
                archive.writestr(f"model/{name}", getattr(model.nodes, name).astype(kind).tobytes())
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
        with archive.open("table", "w") as table:
            for start in range(0, len(source.data), _PIECE):
                table.write(source.data[start : start + _PIECE])
                yield start / len(source.data)
    return file.getvalue()


def unpack(source: Source) -> Contents:
    """The table and settings in a saved lab file. Any other file is its own table."""
    source.limits.check("megabytes", len(source.data) / 1e6)
    is_zip = source.data.startswith(b"PK\x03\x04")
    if not source.name.lower().endswith(SUFFIX) and not (is_zip and b"lab.json" in source.data):
        return Contents(source, None, {})
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            source.limits.check_unpacked(archive)
            return _read(archive, source.limits)
    except RefusalError:
        raise
    except Exception as error:  # Damage can show in the zip, the JSON or the arrays.
        raise RefusalError("file.saved") from error


def _read(archive: zipfile.ZipFile, limits: Limits) -> Contents:
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["version"] > VERSION:
        raise RefusalError("file.newer")
    reading = {name: manifest["reading"][name] for name in _READING}
    for field in fields(Source):
        value = reading.get(field.name)
        if field.name in reading and (
            type(value) is not field.type or value not in OPTIONS.get(field.name, [value])
        ):
            raise ValueError(field.name)
    forest = None
    if model := manifest.get("model"):
        reading["chosen_columns"] = tuple(map(int, model["columns"]))
        forest = _forest(archive, len(model["columns"]), int(model["psi"]), model["c"])
    settings = {str(name): str(value) for name, value in manifest["settings"].items()}
    return Contents(Source(data=archive.read("table"), **reading, limits=limits), forest, settings)


def _forest(archive: zipfile.ZipFile, n_columns: int, psi: int, which_c: str) -> IsolationForest:
    """The trees are plain arrays, so opening a file can run no code."""
    arrays: dict[str, Any] = {
        name: np.frombuffer(archive.read(f"model/{name}"), kind).astype(
            int if "i" in kind else float
        )
        for name, kind in _NODES.items()
    }
    nodes = Nodes(**arrays, c=c if which_c == "exact" else sklearn_c)
    sound = (
        {len(array) for array in arrays.values()} == {len(nodes)}
        and np.array_equal(nodes.depth[nodes.parent] + (nodes.depth > 0), nodes.depth)
        and np.array_equal(nodes.tree[nodes.parent], nodes.tree)
        and nodes.column.max() < n_columns
        and not np.isnan(nodes.threshold[nodes.is_cut]).any()
        and 0 < nodes.size.min() <= nodes.size.max() <= psi < 10**8
    )
    if not sound:
        raise ValueError("these arrays are not trees")
    forest = IsolationForest(len(nodes.roots), psi)
    forest.nodes, forest.columns, forest.psi = nodes, Columns(n_columns), psi
    forest.samples = np.empty((len(nodes.roots), 0), dtype=np.intp)  # not saved: nothing shows them
    return forest

"""The saved lab file: a zip of the settings, the table's own file and any model of the user's."""

import io
import json
import zipfile
from dataclasses import fields
from typing import Any

import numpy as np

from iforest import IsolationForest
from iforest.importing import sklearn_c
from iforest.inputs import Columns
from iforest.record import Nodes
from iforest.scoring import c
from iforest.steps import Steps
from iforest_lab.tables.source import OPTIONS, Source, within
from iforest_lab.text import RefusalError

VERSION, SUFFIX = 1, ".iflab"
_MANIFEST, _PIECE = "lab.json", 1 << 21
_READING = "name", "sheet", *OPTIONS, "verbatim"
_NODES = {"depth": "<i8", "size": "<i8", "column": "<i8"} | dict.fromkeys(
    ["threshold", "low", "high"], "<f8"
)


def save(source: Source, settings: dict[str, str]) -> Steps[bytes]:
    """`settings` are the lesson's, as in a link."""
    manifest = {"version": VERSION, "settings": settings}
    manifest["reading"] = {name: getattr(source, name) for name in _READING}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if model := source.model:
            manifest["model"] = {
                "columns": source.model_columns,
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


def unpack(source: Source) -> tuple[Source, dict[str, str]]:
    """The table and settings in a saved lab file. Any other file is its own table."""
    within("megabytes", len(source.data) / 1e6)
    is_zip = source.data.startswith(b"PK\x03\x04")
    if not source.name.lower().endswith(SUFFIX) and not (is_zip and b"lab.json" in source.data):
        return source, {}
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            within("unpacked_megabytes", sum(part.file_size for part in archive.infolist()) / 1e6)
            return _read(archive)
    except RefusalError:
        raise
    except Exception as error:  # Damage can show in the zip, the JSON or the arrays.
        raise RefusalError("file.saved") from error


def _read(archive: zipfile.ZipFile) -> tuple[Source, dict[str, str]]:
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
    if model := manifest.get("model"):
        reading["model_columns"] = tuple(map(int, model["columns"]))
        reading["model"] = _forest(archive, len(model["columns"]), int(model["psi"]), model["c"])
    settings = {str(name): str(value) for name, value in manifest["settings"].items()}
    return Source(data=archive.read("table"), **reading), settings


def _forest(archive: zipfile.ZipFile, n_columns: int, psi: int, yardstick: str) -> IsolationForest:
    """The trees are plain arrays, so opening a file can run no code."""
    arrays: dict[str, Any] = {
        name: np.frombuffer(archive.read(f"model/{name}"), kind).astype(
            int if "i" in kind else float
        )
        for name, kind in _NODES.items()
    }
    nodes = Nodes(**arrays, c=c if yardstick == "exact" else sklearn_c)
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

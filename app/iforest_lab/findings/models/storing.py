"""A model in a lab file. It is plain arrays and JSON, so opening one can run no code."""

import json
from typing import Any
from zipfile import ZipFile

import numpy as np

from iforest import IsolationForest
from iforest.engine.record import Nodes
from iforest.scoring import c
from iforest.sklearn_models import sklearn_c
from iforest.utils.validation import Columns
from iforest_lab.findings.models.model import Input, Model, plain_inputs

_NODES = {"depth": "<i8", "size": "<i8", "column": "<i8"} | dict.fromkeys(
    ["threshold", "low", "high"], "<f8"
)
_SEEN = "X", "reference_X"


def write_model(archive: ZipFile, model: Model) -> dict[str, Any]:
    """Add its arrays, and give its part of the manifest."""
    nodes = model.forest.nodes
    arrays = {name: getattr(nodes, name).astype(kind) for name, kind in _NODES.items()}
    arrays |= {
        name: seen.astype("<f8") for name in _SEEN if (seen := getattr(model, name)) is not None
    }
    if nodes.missing_goes_right is not None:
        arrays["missing_goes_right"] = nodes.missing_goes_right.astype("<i8")
    for name, array in arrays.items():
        archive.writestr(f"model/{name}", array.tobytes())
    inputs = [
        given._asdict() | {"curve": None if given.curve is None else given.curve.tolist()}
        for given in model.inputs
    ]
    archive.writestr("model/inputs.json", json.dumps(inputs))
    return {
        "psi": model.forest.psi,
        "c": "exact" if nodes.c is c else "scikit-learn",
        "line": model.line,
        "was_fitted_on_table": model.was_fitted_on_table,
    }


def read_model(archive: ZipFile, about: dict[str, Any]) -> Model:
    """Raises an error of any kind if it is damaged."""
    if "columns" in about:  # Version 1 had no pipelines, and did not keep the model's own line.
        inputs = plain_inputs(tuple(map(int, about["columns"])))
    else:
        inputs = list(map(_input, json.loads(archive.read("model/inputs.json"))))
    places = [place for given in inputs for place in given.places]
    X, reference_X = (_array(archive, name, "<f8") for name in _SEEN)
    is_plain = (
        inputs == plain_inputs(tuple(given.column or 0 for given in inputs)) if X is None else True
    )
    if sorted(places) != list(range(len(places))) or not is_plain:
        raise ValueError("these inputs are not the forest's columns")
    forest = _forest(archive, len(places), int(about["psi"]), about["c"])
    X, reference_X = (
        None if seen is None else forest.columns.match(seen.reshape(-1, len(places)))
        for seen in (X, reference_X)
    )
    line = None if about.get("line") is None else min(max(0, float(about["line"])), 1)
    return Model(forest, inputs, line, bool(about.get("was_fitted_on_table")), X, reference_X)


def _input(saved: dict[str, Any]) -> Input:
    places, column, curve = tuple(map(int, saved["places"])), saved["column"], saved["curve"]
    if curve is not None:
        curve = np.asarray_chkfinite(curve, dtype=float).reshape(len(curve), 1 + len(places))
    if column is None and len(places) != 1:
        raise ValueError("a mix is one of the forest's columns")
    mixes = tuple(map(int, saved["mixes"]))
    column = None if column is None else int(column)
    return Input(column, places, bool(saved["is_category"]), curve, str(saved["name"]), mixes)


def _array(archive: ZipFile, name: str, kind: str) -> Any:
    if f"model/{name}" not in archive.namelist():
        return None
    return np.frombuffer(archive.read(f"model/{name}"), kind).astype(int if "i" in kind else float)


def _forest(archive: ZipFile, n_columns: int, psi: int, which_c: str) -> IsolationForest:
    arrays = {name: _array(archive, name, kind) for name, kind in _NODES.items()}
    if (sides := _array(archive, "missing_goes_right", "<i8")) is not None:
        arrays["missing_goes_right"] = (sides != 0) & (arrays["column"] >= 0)
    nodes = Nodes(**arrays, c=c if which_c == "exact" else sklearn_c)
    sound = (
        {len(array) for array in arrays.values()} == {len(nodes)}
        and np.array_equal(nodes.depth[nodes.parent] + (nodes.depth > 0), nodes.depth)
        and np.array_equal(nodes.tree[nodes.parent], nodes.tree)
        and nodes.column.max() < n_columns
        and np.array_equal(np.isnan(nodes.threshold), ~nodes.is_cut)
        and 0 < nodes.size.min() <= nodes.size.max() <= psi < 10**8
    )
    if not sound:
        raise ValueError("these arrays are not trees")
    forest = IsolationForest(len(nodes.roots), psi)
    forest.nodes, forest.psi, forest.seed = nodes, psi, None
    forest.columns = Columns(n_columns, allow_nan=sides is not None)
    forest.samples = np.empty((len(nodes.roots), 0), dtype=np.intp)  # not saved: nothing shows them
    return forest

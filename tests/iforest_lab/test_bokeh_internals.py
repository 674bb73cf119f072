"""One test for each thing that `bokeh_internals` assumes. The browser's are in tests/browser."""

import json
import subprocess
import sys
from importlib.resources import files

import panel as pn
import pytest
import tornado.web
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.models import ColumnDataSource

from iforest_lab import bokeh_internals as internals


@pytest.fixture
def watched():
    """A document with one model, and the changes that are made to it from now on."""
    document, changes = Document(), []
    document.add_root(source := ColumnDataSource({"x": [1]}))
    assert source.id in internals.document_json(document)
    document.on_change(changes.append)
    return document, source, changes


@pytest.mark.parametrize("path", [*internals.SCRIPTS, *internals.STYLES])
def test_the_packages_hold_the_files_that_the_site_copies(path):
    package, _, rest = path.partition("/")
    assert files(package).joinpath(rest).is_file()


def test_a_json_list_passes_through_the_serializer_untouched():
    values = internals.JsonList([1.5, 2.5])
    assert Serializer().encode({"x": values})["entries"][0][1] is values


def test_a_server_has_a_tornado_application():
    server = pn.io.server.get_server(pn.Spacer, address="127.0.0.1")
    try:
        assert isinstance(internals.tornado_application(server), tornado.web.Application)
    finally:
        server.unlisten()


def test_panel_remembers_whether_its_extension_is_loaded():
    code = (
        "from iforest_lab.bokeh_internals import notebook_extension_is_loaded as loaded, pn;"
        "print(loaded()); pn.extension(); print(loaded())"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"False", b"True"]


def test_a_patch_names_a_known_model_by_its_id_and_spells_out_a_new_one_once(watched):
    document, source, changes = watched
    document.add_root(other := ColumnDataSource({"y": [2]}))
    source.tags = ["changed"]
    added, changed = json.loads(internals.patch_json(document, changes))["events"]
    assert (added["model"]["name"], changed["model"]) == ("ColumnDataSource", {"id": source.id})
    other.tags = ["changed"]
    (changed,) = json.loads(internals.patch_json(document, changes[-1:]))["events"]
    assert changed["model"] == {"id": other.id}


def test_a_patch_from_the_browser_is_applied_and_not_sent_back(watched):
    document, source, changes = watched
    event = {"kind": "ModelChanged", "model": {"id": source.id}, "attr": "name", "new": "theirs"}
    internals.apply_patch(document, json.dumps({"events": [event]}), browser := object())
    source.tags = ["ours"]
    assert source.name == "theirs"
    assert [internals.is_for_browser(change, browser) for change in changes] == [False, True]

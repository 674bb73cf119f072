import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iforest_lab.cli import main
from tests.compatibility.test_lab_files import SAVED
from tests.iforest_lab.files import download, opened, upload
from tests.iforest_lab.visits import html, settle, status, visit


def test_a_saved_lab_file_reopens_whole():
    lab = opened("orders-german-excel.csv")
    for action in ("toggle", 2), ("set", "by", "share"), ("choose", 29), ("edit", 5, "30"):
        lab.handle(*action)
        settle(lab)
    again = upload(visit("lesson=explain&seed=5"), "work.iflab", download(lab, "lab"))
    assert html(again) == html(lab)
    assert download(again, "report") == download(lab, "report")


@pytest.mark.parametrize("name", ["v1-model.iflab", "v2-pipeline.iflab"])
@given(data=st.data())
def test_a_damaged_lab_file_opens_or_is_refused_and_loses_nothing(name, data):
    with zipfile.ZipFile(SAVED / name) as archive:
        parts = {name: bytearray(archive.read(name)) for name in archive.namelist()}
    part = parts[data.draw(st.sampled_from(sorted(parts)))]
    at = data.draw(st.integers(0, len(part) - 1))
    part[at : at + data.draw(st.integers(0, 8))] = data.draw(
        st.sampled_from([b"", b"9", b"\xff" * 8])
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    lab = visit("lesson=explain&trees=10&row=3")
    before = status(lab)
    upload(lab, "work.iflab", file.getvalue())
    is_refused = any(notice.key != "file.bad_settings" for notice in lab.notices)
    assert status(lab) == before if is_refused else " ranks " in status(lab)


@pytest.mark.parametrize(
    ("part", "name", "value"),
    [("settings", "trees", "5"), ("settings", "changed", "99"), ("reading", "decimal", "dot")],
)
def test_one_bad_setting_is_named_and_the_rest_opens(part, name, value, tmp_path, capsys):
    lab = opened("orders.csv")
    lab.handle("choose", 29)
    path = tmp_path / "work.iflab"
    with (
        zipfile.ZipFile(io.BytesIO(download(lab, "lab"))) as old,
        zipfile.ZipFile(path, "w") as new,
    ):
        manifest = json.loads(old.read("lab.json"))
        manifest[part][name] = value
        new.writestr("lab.json", json.dumps(manifest))
        new.writestr("table", old.read("table"))
    again = upload(visit("lesson=explain"), "work.iflab", path.read_bytes())
    assert status(again) == status(lab)
    assert f"have their defaults: {name}." in html(again)
    assert main(["score", str(path)]) == 0
    assert f"have their defaults: {name}." in capsys.readouterr().err

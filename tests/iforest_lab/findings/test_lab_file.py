import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
    assert status(lab) == before if lab.notices else " ranks " in status(lab)

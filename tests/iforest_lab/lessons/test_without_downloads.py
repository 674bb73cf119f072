"""On the static site nothing can be downloaded, so no lesson offers to."""

import pytest

from iforest_lab import sets
from iforest_lab.lessons import CURRICULUM
from tests.iforest_lab.visits import html, status, visit


@pytest.mark.parametrize("key", ["benchmark", "settings", "noise", "streams"])
def test_a_set_that_is_not_bundled_is_explained_and_not_offered(key, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("IFOREST_DATA", raising=False)
    offered = CURRICULUM.new_lesson(key).SETS
    absent = next(name for name in offered if not sets.is_here(name))
    lab = visit(f"lesson={key}&data={absent}")
    assert 'data-action="download"' in html(lab)

    monkeypatch.setattr(sets, "can_download", lambda: False)
    page = html(lab)
    assert "is not on this site" in status(lab)
    assert "install the lab" in page
    for offer in 'data-action="download"', "and_download", "IFOREST_DATA":
        assert offer not in page

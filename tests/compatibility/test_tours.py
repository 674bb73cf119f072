"""People keep links to tours too, and a lecturer's own tour exists nowhere but in its link."""

import tomllib
from pathlib import Path

import pytest

from iforest_lab.ui.templates import notes
from tests.iforest_lab.visits import settle, status, visit, words

SAMPLES = [
    sample
    for path in sorted((Path(__file__).parent / "tours").glob("*.toml"))
    for sample in tomllib.loads(path.read_text(encoding="utf-8"))["sample"]
]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["link"][-30:])
def test_a_tour_link_still_opens_its_scene_and_leads_on(sample):
    lab = visit(sample["link"])
    assert lab.notices == []
    assert sample["shows"] in status(lab)
    assert sample["note"] in words(notes(lab))
    lab.handle("advance", 1)
    assert sample["then"] in status(settle(lab))

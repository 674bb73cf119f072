"""People keep links, so those of every release must show what they showed."""

import tomllib
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from iforest_lab.lessons import CURRICULUM
from tests.iforest_lab.visits import status, visit

SAMPLES = [
    sample
    for path in sorted((Path(__file__).parent / "links").glob("*.toml"))
    for sample in tomllib.loads(path.read_text(encoding="utf-8"))["sample"]
]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["link"][:40])
def test_a_link_of_any_version_still_shows_what_it_showed(sample):
    lab = visit(sample["link"])
    assert lab.notices == []
    for fact in sample["shows"]:
        assert fact in status(lab)


def test_every_lesson_has_a_sample_of_the_current_version():
    fields = [dict(parse_qsl(sample["link"][1:])) for sample in SAMPLES]
    current = {(key, str(CURRICULUM.new_lesson(key).link_version)) for key in CURRICULUM.keys}
    assert {(f["lesson"], f["v"]) for f in fields} >= current

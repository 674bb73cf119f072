import tomllib
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest

from iforest_lab import links
from iforest_lab.lessons import LESSONS
from tests.lab.visits import settle, status, visit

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
    assert {f["lesson"] for f in fields if f["v"] == links.VERSION} == set(LESSONS)


@pytest.mark.parametrize("key", LESSONS)
def test_a_link_holds_the_whole_state(key):
    lab = visit(f"lesson={key}&seed=7")
    for name in dir(type(lab.lesson)):
        if name.startswith("try_"):
            lab.handle(name)
            lab.handle("dismiss")
            again = visit(links.write(settle(lab).lesson))
            assert again.notices == []
            assert status(again) == status(lab)


@pytest.mark.parametrize(
    "link",
    [
        "lesson=nothing",
        "seed=-1",
        "seed=1e99",
        "point=31",
        "cut=50",
        "data=Blob",
        "edited=1_1",
        "edited=1_1~nan_2",
        "edited=1_1~99_2",
        "lesson=score&depth=nan",
        "lesson=score&n=1",
        "lesson=forest&probe=0_0",
        "lesson=subsample&psi=4097",
    ],
)
def test_a_bad_value_gives_a_notice_and_the_default(link):
    *good, (name, value) = parse_qsl(link)
    lab = visit(link)
    assert [notice.values for notice in lab.notices] == [{"name": name, "value": value}]
    assert links.write(lab.lesson) == links.write(visit(urlencode(good)).lesson)


def test_a_link_from_a_later_version_says_so():
    assert [notice.key for notice in visit("v=99&seed=3").notices] == ["notice.version"]

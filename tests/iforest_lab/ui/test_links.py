from urllib.parse import parse_qsl, urlencode

import pytest

from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui import links
from tests.iforest_lab.visits import settle, status, visit

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("key", CURRICULUM.keys)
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

"""Links that no one would write, presses in any order, and point sets that no lesson expects."""

import random
import re
from functools import cache
from itertools import combinations, product
from urllib.parse import parse_qsl, urlencode

import param
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iforest_lab.lessons import CURRICULUM
from iforest_lab.plots.encoding import Encoder
from iforest_lab.ui import links
from iforest_lab.ui.answers import to_json
from tests.iforest_lab.restless import point, press
from tests.iforest_lab.visits import html, start, visit, words

pytestmark = pytest.mark.slow

NONSENSE = [
    "",
    "-1",
    "0",
    "1",
    "1e999",
    "nan",
    "9" * 5000,
    "1.5",
    "٣",
    "_",
    "~",
    "1_1",
    "<b>",
    "\0",
]
view_of = cache(CURRICULUM.new_view)


def show(lab):
    """Draw the lab as it is while long work is under way, and a little later."""
    for _ in range(2):
        view = view_of(lab.lesson.key)
        view.draw(lab.lesson)
        to_json(Encoder(view.plots).whole())  # JSON has no NaN or infinity.
        stage = html(lab).split('<div class="below">')[0]
        assert not re.search(r"\b(nan|inf|None(?! of))\b", words(stage))
        lab.handle("work")


def values_for(setting):
    if isinstance(setting, param.Selector):
        return [*setting.objects, *NONSENSE[:2]]
    low, high = getattr(setting, "bounds", None) or (0, 0)
    return [*map(str, (low, high, high + 1, (low + high) // 2) * 3), *NONSENSE]


@pytest.mark.parametrize("key", CURRICULUM.keys)
@settings(max_examples=25)
@given(data=st.data())
def test_any_link_opens_and_leads_to_a_link_that_is_sound(key, data):
    lesson = CURRICULUM.new_lesson(key)
    fields = {name: st.sampled_from(values_for(lesson.param[name])) for name in lesson.settings()}
    lab = start({"lesson": key, **data.draw(st.fixed_dictionaries({}, optional=fields))})
    show(lab)
    link = links.write(lab.lesson)
    lab.handle("open", link)
    assert lab.notices == []
    assert links.write(lab.lesson) == link


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_every_pair_of_choices_can_be_drawn(key, tmp_path, monkeypatch):
    for folder in "IFOREST_DATA", "XDG_CACHE_HOME":  # so that some sets are missing
        monkeypatch.setenv(folder, str(tmp_path))
    lesson = CURRICULUM.new_lesson(key)
    choices = {name: getattr(lesson.param[name], "objects", None) for name in lesson.settings()}
    for names in combinations(filter(choices.get, choices), 2):
        for values in product(*map(choices.get, names)):
            lab = start({"lesson": key, **dict(zip(names, map(str, values), strict=True))})
            view_of(key).draw(lab.lesson)
            assert 'role="status"' in html(lab)


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_presses_in_any_order_leave_a_state_that_its_link_repeats(key):
    rng, lab = random.Random(key), start({"lesson": key})
    for turn in range(40):
        show(lab)
        gesture = turn % 4 == 0 and point(rng, view_of(key).plots)
        lab.handle(*gesture or press(rng, html(lab)))
        lab.handle("visit", key)
        link = links.write(lab.lesson)
        again, notices = links.read(CURRICULUM, dict(parse_qsl(link[1:])))
        assert (links.write(again), notices) == (link, [])


@pytest.mark.parametrize("key", ["cuts", "forest", "algorithm"])
@pytest.mark.parametrize(
    ("points", "refused"),
    [
        ("~", True),
        ("1_1", True),
        ("1_1~2_2", False),
        ("1_1~1_1", False),
        ("0_0~" * 299 + "0_0", False),
        ("0_0~" * 300 + "0_0", True),
    ],
    ids=["none", "one", "two", "twins", "300 identical", "too many"],
)
def test_few_or_identical_points(key, points, refused):
    lab = visit(urlencode({"lesson": key, "data": "blob", "edited": points}))
    assert len(lab.notices) == refused
    for _ in range(12):
        lab.handle("advance", 1)
        show(lab)

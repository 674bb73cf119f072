import json

import panel as pn
import pytest

import iforest_lab
from tests.iforest_lab.visits import words


def test_a_lesson_is_a_panel_object_with_the_settings_that_it_was_given():
    shown = iforest_lab.lesson("cuts", cut=3, data="ring", point=7, tree=12, seed=3, theme="dark")
    assert isinstance(shown, pn.viewable.Viewable)
    answer = json.loads(shown.answer)
    assert "Cut 3 fell at y = 0.06" in words(*answer["html"])
    assert answer["frame"]["theme"] == "dark"


@pytest.mark.parametrize(
    ("key", "settings", "cause"),
    [
        ("slices", {}, "no lesson 'slices': choose from start, cuts"),
        ("cuts", {"trees": 3}, "no setting 'trees': choose from seed, .*data"),
        ("cuts", {"seed": -1}, "cannot use seed=-1"),
        ("cuts", {"lang": "xx"}, "cannot use lang='xx'"),
        ("explain", {"table": "guess"}, "cannot use table='guess'"),
    ],
)
def test_a_mistake_is_named(key, settings, cause):
    with pytest.raises(ValueError, match=cause):
        iforest_lab.lesson(key, **settings)

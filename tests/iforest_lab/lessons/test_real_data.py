import pytest

from iforest_lab.lessons import CURRICULUM, PARTS
from iforest_lab.ui import links
from tests.iforest_lab.visits import html, start


@pytest.mark.parametrize("key", PARTS["practice"])
def test_a_lesson_draws_while_unfinished_or_cancelled_and_a_clicker_moves_it(key):
    lab, view = start({"lesson": key}), CURRICULUM.new_view(key)
    lab.handle("set", "guess", "a")
    for action in ["dismiss"], ["cancel"]:
        lab.handle(*action)
        view.draw(lab.lesson)
        assert "<progress" in html(lab)
    assert "Carry on" in html(lab)
    before = links.write(lab.lesson)
    lab.handle("advance", 1)
    assert links.write(lab.lesson) != before

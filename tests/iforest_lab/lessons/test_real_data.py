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


@pytest.mark.parametrize("key", ["distance", "benchmark", "settings", "noise"])
def test_a_guess_or_a_clicker_runs_the_experiment_but_a_later_guess_moves_nothing(key):
    for action in ("predict", "b"), ("advance", 1):
        lab = start({"lesson": key})
        lesson = lab.lesson
        assert lesson.BEFORE.items() <= lesson.link_fields().items()
        lab.handle(*action)
        assert lesson.AFTER.items() <= lesson.link_fields().items()
    lab = start({"lesson": key, "seed": "1"})
    before = links.write(lab.lesson)
    lab.handle("predict", "b")
    assert links.write(lab.lesson) == before

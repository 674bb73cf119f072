"""A lesson asks before it shows."""

import pytest

from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import say
from iforest_lab.ui import links
from tests.iforest_lab.visits import html, settle, start, status, visit, words

ASKING = [key for key in CURRICULUM.keys if CURRICULUM.new_lesson(key).ASKS]


def first_screen(lab):
    return words(html(settle(lab)).partition('class="below"')[0])


@pytest.mark.parametrize("key", ASKING)
def test_the_question_comes_first_and_then_the_guess_stands_beside_the_answer(key):
    lab = start({"lesson": key, "mode": "present"})
    answer = words(CURRICULUM.text_of(settle(lab).lesson).reveal())
    assert words(say(f"{key}.predict.question")) in first_screen(lab)
    assert answer not in first_screen(lab)
    assert words(say(f"{key}.lede")) not in first_screen(lab)
    assert visit(links.write(lab.lesson)).lesson.is_asking

    lab.handle("predict", "a")
    assert f"You guessed “{words(say(f'{key}.predict.a'))}”." in first_screen(lab)
    assert words(CURRICULUM.text_of(lab.lesson).reveal()) in first_screen(lab)
    assert "ask=" not in links.write(lab.lesson)


def test_a_clicker_s_first_press_shows_the_answer_and_a_link_to_a_picture_asks_nothing():
    lab = start({"lesson": "score"})
    before = lab.lesson.depth
    lab.handle("advance", 1)
    assert (lab.lesson.depth, "The answer: The one among 1,024" in first_screen(lab)) == (
        before,
        True,
    )
    for fields in {"v": "1"}, {"n": "48"}:
        assert status(start({"lesson": "score", **fields})).startswith("A mean depth")

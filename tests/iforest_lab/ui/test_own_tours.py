"""A lecturer's own tour, from a list of links."""

import random
import re
from pathlib import Path

import pytest

from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import RefusalError
from iforest_lab.messages.preferences import LANGUAGES
from iforest_lab.ui import links
from iforest_lab.ui.templates import notes
from iforest_lab.ui.tours import own
from tests.compatibility.test_links import SAMPLES
from tests.iforest_lab.ui.test_tours import address, click
from tests.iforest_lab.visits import html, settle, visit, words

MANUAL = (Path(__file__).parents[3] / "docs" / "tours.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```text\n(.*?)```", MANUAL, re.DOTALL)[1]


def made(text, lang="en"):
    lab = visit(f"lesson=cuts&lang={lang}")
    lab.handle("tour", "make", text)
    return settle(lab)


def problems(lab):
    listed = re.search(r'id="tour-problems".*?>(.*?)</div>', html(lab), re.DOTALL)[1]
    return [words(problem) for problem in re.findall("<p>(.*?)</p>", listed)]


def test_the_manuals_example_and_limits():
    lab = made(EXAMPLE)
    assert [len(stop.steps) for stop in lab.guide.tour.stops] == [4, 0, 1]
    assert lab.lesson.is_asking
    assert lab.preferences.mode == "present"
    assert "count the cuts aloud" in notes(lab)
    assert own.from_list(CURRICULUM, own.to_list(lab.guide.tour)) == (lab.guide.tour, [])
    assert f"{own.MAX_LINKS} links, with at most {own.MAX_CLICKS} clicks" in MANUAL
    assert f"{own.MAX_PACKED:,} characters" in MANUAL


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_clicks_in_a_tour_are_the_lessons_own_and_can_be_taken_back(key):
    lab, alone = made(f"?lesson={key} +3"), visit(f"lesson={key}&ask=1")
    seen = []
    for _ in range(3):
        seen.append(address(lab))
        assert links.write(click(lab).lesson) == links.write(click(alone).lesson)
    assert [address(click(lab, -1)) for _ in seen] == seen[::-1]


def test_a_link_of_any_version_can_be_a_stop():
    for sample in SAMPLES:
        tour, found = own.from_list(CURRICULUM, sample["link"])
        assert found == []
        assert f"?{tour.stops[0].link}" == links.write(
            links.read(CURRICULUM, tour.stops[0].query)[0]
        )


@pytest.mark.parametrize(
    "line",
    [
        "https://name.github.io/lab/?lesson=forest&trees=7&lang=fa&mode=embed#top",
        "\ufeff  lesson=forest&trees=7\t\r\n\r\n",
        "- <http://127.0.0.1:5006/?lesson=forest&trees=7>",
        "۱. \u200e?lesson=forest&trees=7 +۰",
        "?v=1&lesson=forest&trees=7&tour=15&at=trees.2",
    ],
)
def test_a_link_is_read_as_people_paste_it(line):
    assert own.from_list(CURRICULUM, line) == own.from_list(CURRICULUM, "?lesson=forest&trees=7")


def test_a_question_gets_its_answer_without_being_asked():
    lab = made("?lesson=forest\n?lesson=score&depth=2")
    assert [lab.lesson.question, click(lab).lesson.question] == ["open", "answered"]
    assert click(lab).lesson.key == "score"


BAD = """?lesson=cuts
<b>Week 3</b>

?lesson=kuts
?lesson=cuts&cut=99
?lesson=forest&treees=5
https://example.org/?q=1
?lesson=cuts +51
?v=2&lesson=explain&table=uploaded
"""


def test_each_bad_line_is_named_and_no_tour_starts():
    lab = made(BAD)
    assert lab.guide.tour is None
    assert problems(lab)[:6] == [
        "Line 2: “<b>Week 3</b>” does not begin with a link to a lesson.",
        "Line 4: “kuts” cannot be used for lesson.",
        "Line 5: “99” cannot be used for cut.",
        "Line 6: This lesson has no setting treees.",
        "Line 7: “https://example.org/?q=1” does not begin with a link to a lesson.",
        "Line 8: The number of clicks can be at most 50.",
    ]
    assert [len(problems(made(BAD, lang))) for lang in LANGUAGES] == [7] * len(LANGUAGES)


def test_the_limits():
    assert len(made("?lesson=score\n" * own.MAX_LINKS).guide.tour.stops) == own.MAX_LINKS
    assert "41, where the limit is 40" in problems(made("?lesson=score\n" * 41))[0]
    assert problems(made(" \n# nothing")) == ["Paste at least one link."]
    for note in random.Random(0).randbytes(own.MAX_PACKED).hex(), "x" * own.MAX_TEXT:
        assert "does not fit in one link" in problems(made(f"?lesson=score {note}"))[0]


def test_a_note_stays_text():
    lab = made('?lesson=score "><img src=x> & {so} on')
    assert "<img src=x" not in notes(lab) + html(lab)
    assert '"><img src=x> & {so} on' in words(notes(lab))


def test_a_link_that_was_cut_short_is_never_taken_for_a_shorter_tour():
    name = made(EXAMPLE).guide.tour.name
    for length in range(len(own.PREFIX), len(name)):
        with pytest.raises(RefusalError, match="cut short"):
            own.from_name(CURRICULUM, name[:length])

"""The room, without a browser or a server."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from iforest_lab.compute.points import DATA
from iforest_lab.findings.examples import EXAMPLES
from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.explain.tokens import link_to_case
from iforest_lab.lessons.pitfalls.beliefs import BELIEFS
from iforest_lab.messages import number
from iforest_lab.messages.preferences import LANGUAGES, Preferences, using
from iforest_lab.room import drawings, screens
from iforest_lab.room.state import Room
from iforest_lab.ui import templates
from iforest_lab.ui.lectern import Lectern
from tests.iforest_lab.visits import settle, start, visit, words

ASKING = [key for key in CURRICULUM.keys if CURRICULUM.new_lesson(key).ASKS]


class Lecture:
    """One tab, driven as the shell drives it."""

    def __init__(self, link, role="lecturer", room=None):
        self.room, self.visit = room or Room(), start(dict(parse_qsl(link.removeprefix("?"))))
        self.lectern = Lectern(self.visit, role, self.room)
        self.lectern.catch_up()

    def ask(self, *request):
        self.lectern.handle(*request)
        self.lectern.catch_up()

    def vote(self, **votes):
        for device, option in votes.items():
            self.room.vote(device, self.room.ballot.key, option)

    def cut_all(self, device):
        while not (progress := self.room.forest.dealt[device]).is_done:
            self.room.cut(device, progress.presses + 1)

    def phone(self, device):
        return screens.phone(self.room, device)["html"]

    @property
    def page(self):
        return templates.page(self.visit, None, self.lectern)

    @property
    def bars(self):
        return [int(n) for n in re.findall(r'class="share"><b>(\d+)', self.page)]


@pytest.mark.parametrize("key", [*ASKING, "pitfalls", "build"])
def test_the_clicker_goes_from_the_count_to_the_bars_to_the_experiment(key):
    lecture = Lecture(f"lesson={key}&mode=present")
    lecture.vote(ann="a", bo="b", cy="b")
    lecture.vote(ann="c")
    assert "3 answers" in lecture.page
    assert lecture.bars == []
    assert "vote-bar" not in lecture.phone("ann")

    lecture.ask("advance", 1)
    lecture.vote(late="a")
    assert lecture.bars == [0, 2, 1]
    assert lecture.room.ballot.is_open
    for lang in LANGUAGES:
        with using(Preferences(lang=lang)):
            assert "is-right" not in lecture.phone("ann") + lecture.page

    lecture.ask("advance", 1)
    assert lecture.bars == []
    assert not lecture.room.ballot.is_open
    assert "Your vote" in lecture.phone("ann")
    if right := lecture.room.ballot.right:
        assert f"Right: {'bbc'.count(right)} of 3" in lecture.page
        assert lecture.phone("ann").count("is-right") == 1


def test_with_no_votes_the_clicker_does_what_it_did_and_page_up_reopens_a_vote():
    lecture = Lecture("lesson=cuts")
    lecture.ask("advance", 1)
    assert not lecture.visit.lesson.is_asking
    lecture.ask("reset")
    lecture.vote(ann="a")
    lecture.ask("advance", 1)
    lecture.ask("advance", -1)
    lecture.vote(ann="b", bo="b")
    lecture.ask("advance", 1)
    assert lecture.bars == [0, 2, 0]
    lecture.ask("room_again")
    assert lecture.lectern.poll.total == 0
    assert "data-send" in lecture.phone("ann")


def test_each_belief_has_its_own_votes_and_a_late_one_counts_for_none():
    lecture = Lecture("lesson=pitfalls")
    for belief in BELIEFS.values():
        key = lecture.room.ballot.key
        assert lecture.lectern.poll.total == 0
        lecture.vote(ann=belief.right, bo="z")
        lecture.ask("advance", 1)
        lecture.ask("advance", 1)
        lecture.ask("advance", 1)
        lecture.room.vote("late", key, "a")
        assert lecture.room.polls[key].votes == {"ann": belief.right}


def test_the_lecturers_reload_keeps_the_votes_and_a_students_tab_changes_nothing():
    first = Lecture("lesson=cuts")
    first.vote(ann="a")
    first.ask("advance", 1)
    student = Lecture("lesson=forest&trees=3&mode=present", "student", first.room)
    for request in ("room_deal", True), ("visit", "cuts"), ("room_again",), ("advance", 1):
        student.ask(*request)
    assert not first.room.is_cutting
    assert Lecture("lesson=cuts&ask=1", room=first.room).bars == [1, 0, 0]


def test_a_tab_that_is_only_redrawn_does_not_take_the_room_back():
    first = Lecture("lesson=cuts")
    Lecture("lesson=score", room=first.room)
    first.ask("room_refresh")
    assert first.room.ballot.key == "score"


def test_a_show_of_hands_needs_no_server():
    assert "Show of hands" not in Lecture("lesson=cuts", "alone").page
    lecture = Lecture("lesson=cuts&mode=present", "alone")
    lecture.ask("room_bars", True)
    for option, text in ("a", "12"), ("b", "۷"), ("c", "5"), ("c", " "):
        lecture.ask("room_hands", option, text)
    for text in "-1", "2.5", "many", "²", "9" * 5000:
        lecture.ask("room_hands", "a", text)
        assert "Enter a number from 0" in lecture.page
    assert lecture.bars == [12, 7, 0]
    assert "63%" in lecture.page


def test_followers_get_the_scene_but_nothing_of_the_lecturers_own_table():
    lecture = Lecture("lesson=forest&trees=7&mode=present&theme=dark")
    link = screens.phone(lecture.room, "ann")["link"]
    assert visit(link).lesson.trees == 7
    assert visit(link).preferences == Preferences()

    fields = link_to_case(visit(f"lesson=explain&table={next(iter(EXAMPLES))}").lesson.case)
    lecture.ask("open", f"lesson=explain&table={fields['table']}")
    settle(lecture.visit)
    lecture.lectern.catch_up()
    assert {scene[1:3] == ("?lesson=explain", []) for scene in lecture.room.scenes.values()} == {
        True
    }


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("seed", range(4))
def test_the_class_is_the_lecturers_forest(data, seed):
    lecture, devices = Lecture(f"lesson=forest&data={data}&seed={seed}"), "abcdefghijkl"
    for device in devices[:-1]:
        lecture.room.join(device)
    lecture.ask("advance", 1)
    lecture.room.join(devices[-1])
    for device in reversed(devices):
        lecture.cut_all(device)
    said, forest = words(lecture.lectern.board), lecture.room.forest
    assert "12 of 12" in said

    lecture.ask("advance", 1)
    odd, ordinary = (point.depths for point in lecture.visit.lesson.followed.values())
    assert forest.gathered[:, ::-1] == pytest.approx(np.array([odd, ordinary]))
    assert re.findall(r"a mean of ([\d.]+\d)", said) == [
        number(odd.mean()),
        number(ordinary.mean()),
    ]
    assert re.findall(r"In (\d+) tree", said) == [str(n) for n in [sum(ordinary < odd)] if n]
    lecture.ask("advance", 1)
    assert lecture.visit.lesson.trees == 30


@pytest.mark.parametrize("data", DATA)
def test_a_phones_sentence_is_true_of_its_picture(data):
    lecture = Lecture(f"lesson=forest&data={data}")
    lecture.ask("room_deal", False)
    for device in "abcdef":
        lecture.room.join(device)
        while not (progress := lecture.room.forest.dealt[device]).is_done:
            for _ in range(2):  # as after a lost connection
                lecture.room.cut(device, progress.presses + 1)
            after = lecture.room.forest.dealt[device]
            assert after.presses == progress.presses + 1
            plane, said = drawings.plane(lecture.room.forest, after), words(lecture.phone(device))
            others = plane.with_it.count("M") - 1
            assert len(plane.cuts) == after.cuts[after.point]
            if others:
                assert f"{others} other point" in said or "Only identical" in said
            else:
                assert "point is alone." in said


def test_a_tree_waits_for_its_phone_and_is_put_away_with_its_forest():
    lecture = Lecture("lesson=forest&ask=1")
    lecture.room.join("ann")
    lecture.ask("room_deal", False)
    assert not lecture.room.is_cutting  # The trees would answer the question.
    lecture.ask("predict", "")
    lecture.ask("room_deal", False)
    lecture.room.cut("ann", 1)
    before = lecture.phone("ann")
    lecture.room.leave("ann")
    lecture.room.join("bo")
    lecture.room.join("ann")
    assert lecture.phone("ann") == before
    assert "tree 2 of" in lecture.phone("bo")
    lecture.ask("next_seed")
    assert "data-send" not in lecture.phone("ann")


def test_a_tour_with_a_class_stops_once_at_each_vote_and_once_for_the_class_s_forest():
    lecture, clicks, boards = Lecture("tour=15&mode=present"), 0, []
    guide = lecture.visit.guide
    lecture.room.devices["ann"] = 1
    while guide.place < len(guide.tour.scenes) - 1 and clicks < 100:
        if (ballot := lecture.room.ballot) and ballot.is_open:
            lecture.vote(ann="a")
        lecture.ask("advance", 1)
        settle(lecture.visit)
        clicks += 1
        if lecture.lectern.board:
            boards.append((lecture.visit.lesson.key, lecture.lectern.is_cutting))
    assert guide.place == len(guide.tour.scenes) - 1
    assert {("cuts", False), ("forest", True), ("subsample", False)} <= set(boards)
    assert len(boards) == len(set(boards))

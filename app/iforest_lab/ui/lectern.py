"""One tab's hold on the room. Without a class it has a room of its own, for a show of hands."""

from typing import Literal

from markupsafe import Markup

from iforest_lab.messages import Notice, preferences
from iforest_lab.room import screens
from iforest_lab.room.polls import MAX_VOTES, Ballot, Poll
from iforest_lab.room.state import Room, Scene
from iforest_lab.ui import links
from iforest_lab.ui.visit import Visit

type Role = Literal["alone", "student", "lecturer"]


class Lectern:
    """It sees each request before the visit does, and the visit's lesson afterwards."""

    def __init__(self, visit: Visit, role: Role = "alone", room: Room | None = None) -> None:
        self._visit, self.role = visit, role
        self._room = room if room and role == "lecturer" else Room()
        self._only_refreshing = False
        self.ballot: Ballot | None = None

    @property
    def is_in_use(self) -> bool:
        return self.role == "lecturer" or self._visit.preferences.mode == "present"

    @property
    def phones(self) -> int:
        return len(self._room.devices)

    @property
    def poll(self) -> Poll | None:
        return self._room.polls[self.ballot.key] if self.ballot else None

    @property
    def n_right(self) -> int:
        with self._room.lock:
            bars = self.poll.bars(self.ballot) if self.poll and self.ballot else []
        return sum(bar.answers for bar in bars if bar.is_right)

    @property
    def can_deal(self) -> bool:
        """Not while the lesson asks, because the trees would give the answer away."""
        lesson = self._visit.lesson
        return self.role == "lecturer" and bool(lesson.class_forest_key) and not lesson.is_asking

    @property
    def is_cutting(self) -> bool:
        return self._room.is_cutting and self._has_dealt

    @property
    def _has_dealt(self) -> bool:
        return self.can_deal and self._room.forest_key == self._visit.lesson.class_forest_key

    @property
    def board(self) -> Markup:
        """What takes the place of the lesson's pictures, if anything does."""
        with self._room.lock:
            if self.is_cutting and self._room.forest:
                return screens.forest_board(self._room.forest)
            if self.ballot and self.poll and self.poll.shows_bars:
                return screens.poll_board(self.ballot, self.poll)
        return Markup()

    def handle(self, action: str, *arguments: object) -> None:
        if not self._takes(action, *arguments):
            self._visit.handle(action, *arguments)

    def _takes(self, action: str, *arguments: object) -> bool:
        """Carry out a request that is for the room, or else say that it is not."""
        self._only_refreshing = action == "room_refresh"
        poll, ballot = self.poll, self.ballot
        with self._room.lock:
            match action, arguments:
                case "advance", [int(by)]:
                    return self._advance(by)
                case "room_bars", [bool(shown)] if poll:
                    poll.shows_bars = shown
                case "room_hands", [str(option), str(text)] if poll and ballot:
                    if option in ballot.options:
                        self._count_hands(poll, option, text.strip() or "0")
                case "room_again", [] if ballot and ballot.is_open:
                    del self._room.polls[ballot.key]
                case "room_deal", [bool(afresh)] if self.can_deal:
                    self._deal(afresh)
                case "room_gather", [] if self.is_cutting:
                    self._gather()
                case _:
                    return action.startswith("room_")
        return True

    def _advance(self, by: int) -> bool:
        """The clicker stops at the bars and at the class's forest, if there is anything to see."""
        poll, is_open = self.poll, bool(self.ballot and self.ballot.is_open)
        guide = self._visit.guide
        # A tour has its own moment for the answer, and the class cuts only once in it.
        wants_forest = self.can_deal and not (self._has_dealt or (guide.tour and self._room.forest))
        if self.is_cutting and by > 0:
            self._gather()
        elif self.is_cutting:
            self._room.is_cutting = False
        elif poll and poll.shows_bars:
            poll.shows_bars = False
            return not (is_open and by > 0)  # The lesson goes on to its experiment.
        elif poll and poll.total and is_open and by > 0 and not guide.withholds_answer:
            poll.shows_bars = True
        elif by > 0 and self.phones and wants_forest:
            self._deal(afresh=True)
        else:
            return False
        return True

    def _count_hands(self, poll: Poll, option: str, text: str) -> None:
        self._visit.notices = []
        if text.isdecimal() and len(text) < 10 and int(text) <= MAX_VOTES:
            poll.hands[option] = int(text)
        else:
            self._visit.notices = [Notice("notice.out_of_range", {"low": 0, "high": MAX_VOTES})]

    def _deal(self, afresh: bool) -> None:
        room, lesson = self._room, self._visit.lesson
        if afresh or not self._has_dealt:
            room.forest, room.forest_key = lesson.class_forest(), lesson.class_forest_key
        if room.forest:
            room.is_cutting = True
            for device in room.devices:
                room.forest.deal(device)
        if self.poll:
            self.poll.shows_bars = False

    def _gather(self) -> None:
        """The lesson carries on with the very trees that the class had."""
        self._room.is_cutting = False
        if self._room.forest and self._room.forest.finished:
            self._visit.handle("set", "trees", str(len(self._room.forest.dealt)))

    def catch_up(self) -> None:
        """Read the scene from the lesson, however it got there, and show it to the class."""
        before = self.ballot
        with preferences.using(self._visit.preferences):
            self.ballot = self._ballot() if self.is_in_use else None
        if before and before.is_open and not (self.ballot and self.ballot.is_open):
            self._room.polls[before.key].shows_bars = False
        # Of two tabs of the lecturer's, the one that was used last has the room.
        if self.role == "lecturer" and not self._only_refreshing:
            scenes = {lang: self._scene(lang) for lang in preferences.LANGUAGES}
            with self._room.changing():
                self._room.scenes, self._room.is_cutting = scenes, self.is_cutting
        self._only_refreshing = False

    def _ballot(self) -> Ballot | None:
        return self._visit.curriculum.text_of(self._visit.lesson).ballot()

    def _scene(self, lang: str) -> Scene:
        lesson = self._visit.lesson
        if lesson.is_private:
            return Scene(lesson.key, f"?lesson={lesson.key}", [], None)
        with preferences.using(preferences.Preferences(lang=lang)):
            text = self._visit.curriculum.text_of(lesson)
            return Scene(lesson.key, links.write(lesson), text.sentences, text.ballot())

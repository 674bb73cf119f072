"""A question that is put to the room, and the answers to it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from iforest_lab.messages import percent

MAX_VOTES = 2000  # from phones, and hands for each option


class Ballot(NamedTuple):
    """A lesson's question, in one language."""

    key: str  # the same in every language
    question: Markup
    options: dict[str, Markup]  # by letter
    # None while it is being asked, so that no phone can be sent the answer. After that it is
    # empty for as long as the lesson keeps the answer back.
    right: str | None

    @property
    def is_open(self) -> bool:
        return self.right is None


class Bar(NamedTuple):
    """How one option has fared."""

    option: str
    words: Markup
    answers: int
    hands: int
    percent: str
    is_right: bool


@dataclass
class Poll:
    """One vote for each device, and the hands that the lecturer has counted."""

    votes: dict[str, str] = field(default_factory=dict)
    hands: dict[str, int] = field(default_factory=dict)
    shows_bars: bool = False  # Voting stops meanwhile, or the bars would sway it.

    @property
    def total(self) -> int:
        return len(self.votes) + sum(self.hands.values())

    def vote(self, device: str, option: str) -> None:
        if not self.shows_bars and (device in self.votes or len(self.votes) < MAX_VOTES):
            self.votes[device] = option

    def bars(self, ballot: Ballot) -> list[Bar]:
        counts = Counter(self.votes.values()) + Counter(self.hands)
        return [
            Bar(
                option,
                words,
                counts[option],
                self.hands.get(option, 0),
                percent(counts[option] / max(self.total, 1)),
                option == ballot.right,
            )
            for option, words in ballot.options.items()
        ]

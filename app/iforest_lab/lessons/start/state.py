"""Where the visitor is in the story. One button, or a clicker, leads through all of it."""

import numpy as np
import param

from iforest import Step
from iforest.utils.arrays import Bools, Floats
from iforest_lab.lessons.start.games import GAMES, Games, play
from iforest_lab.lessons.start.payments import ODD, ORDINARY, PAYMENTS
from iforest_lab.ui.lesson import TRANSIENT, Animation, Lesson, action, choice, derived_from

# Each scene, and the picture that it is played on.
SCENES = {
    "pick": "table",
    "answer": "table",
    "odd_game": "table",
    "ordinary_game": "table",
    "odd_cuts": "plane",
    "ordinary_cuts": "plane",
    "ranking": "ranking",
    "onward": "ways",
}
GAME_SCENES = "odd_game", "ordinary_game"
TALLIES = 1, 2, 5, 10, 25, 50, GAMES  # the games played at each step of the ranking's animation


class Start(Lesson):
    """The games are played beforehand: `asked` is only an index into the one that is shown."""

    key = "start"
    ASKS = False
    HAS_EXERCISES = False

    seed = param.Integer(default=486, doc="The default's cuts keep well clear of the dots.")
    pick = param.Integer(default=0, bounds=(0, len(PAYMENTS)), doc="Counted from 1; 0 is none.")
    scene = choice(SCENES)
    asked = param.Integer(default=0, bounds=(0, 0), doc="Questions so far in this scene's game.")
    tally = param.Integer(default=GAMES, precedence=TRANSIENT)

    @derived_from("seed")
    def games(self) -> Games:
        return play(self.seed)

    @property
    def picture(self) -> str:
        return SCENES[self.scene]

    @property
    def target(self) -> int:
        """The row that the questions are about."""
        return ORDINARY if self.scene.startswith("ordinary") else ODD

    def steps_for(self, row: int) -> list[Step]:
        return self.games.shown.trace(PAYMENTS[row])

    @property
    def is_game(self) -> bool:
        return self.scene in GAME_SCENES

    @property
    def steps(self) -> list[Step]:
        """The questions that are on show."""
        if self.is_game:
            return self.steps_for(self.target)[: self.asked]
        return self.steps_for(self.target) if self.picture == "plane" else []

    @property
    def is_left(self) -> Bools:
        """Which payments fit every answer so far."""
        nodes = self.games.shown.leaves(PAYMENTS, len(self.steps))
        left: Bools = nodes == nodes[self.target]
        return left

    @property
    def has_more_questions(self) -> bool:
        return bool(self.asked < self._most_questions)

    @property
    def played(self) -> int:
        """The games that the ranking counts."""
        return int(self.tally) if self.running else GAMES

    @property
    def averages(self) -> Floats:
        """The questions that each payment takes."""
        means: Floats = self.games.questions[:, : self.played].mean(axis=1)
        return means

    @property
    def ranking(self) -> list[int]:
        """The rows, from the fewest questions to the most."""
        return [int(row) for row in np.argsort(self.averages, kind="stable")]

    @property
    def animation(self) -> Animation | None:
        if not self.is_game:
            return None
        return Animation("asked", range(self._most_questions + 1), pause=1000)

    @property
    def tick_after(self) -> int | None:
        if not self.running:
            return None
        return 1100 if self.tally == TALLIES[0] else 450  # The first has to be read.

    @action
    def choose(self, pick: int) -> None:
        self.set("pick", str(pick))
        self.scene = "answer"

    @action
    def advance(self, by: int) -> None:
        """A press during the animation skips to its end."""
        was_running, self.running = self.running, False
        if by > 0 and was_running:
            return
        if 0 <= self.asked + by <= self._most_questions:
            self.asked += by
            return
        names = list(SCENES)
        self.scene = names[min(max(names.index(self.scene) + by, 0), len(names) - 1)]
        if by < 0:
            self.asked = self._most_questions
        if self.scene == "pick":
            self.pick = 0
        if self.scene == "ranking" and by > 0:
            self.set_up(tally=TALLIES[0], running=True)

    @action
    def tick(self) -> None:
        if self.running:
            self.tally = self.next_stop(TALLIES, self.tally, 1)
            self.running = self.tally < GAMES

    @action
    def play_again(self) -> None:
        """The same payments, with other questions."""
        self.next_seed()
        self.set_up(pick=0, scene="pick")

    def interrupt(self, next_action: str) -> None:
        if next_action != "advance":
            super().interrupt(next_action)

    @property
    def _most_questions(self) -> int:
        return len(self.steps_for(self.target)) if self.is_game else 0

    @param.depends("seed", "scene", watch=True)
    def _rewind(self) -> None:
        self.param.asked.bounds = 0, self._most_questions
        self.asked = 0

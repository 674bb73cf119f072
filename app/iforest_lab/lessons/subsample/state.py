"""Forests that see more or fewer of the rows: first for one anomaly, then for a whole data set."""

from collections.abc import Mapping
from typing import Any

import param

from iforest import IsolationForest
from iforest.datasets import Labelled
from iforest.utils.arrays import Floats
from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.lessons.shared.replay import ReplayLesson
from iforest_lab.lessons.subsample import trials
from iforest_lab.lessons.subsample.company import (
    DEEPEST,
    MOST,
    Company,
    Replay,
    Verdict,
    forest,
    verdict,
    with_company,
)
from iforest_lab.lessons.subsample.trials import LINES, PRESETS, TREES, N, Outcome, Trial
from iforest_lab.ui.lesson import Animation, action, choice, derived_from

_DIALS = "neighbours", "fellows", "seed"


class Subsample(ReplayLesson):
    """The scene "one" follows one anomaly, and "all" judges a data set with two clusters."""

    key = "subsample"
    link_version = 2
    SIZES = tuple(2**power for power in range(1, 13))
    TOGGLE = N, 256  # the full sample, and the paper's default
    DIAL_STOPS = 0, 5, 10, 20, 30, 40, 50, MOST
    OPENING = Company(neighbours=30, fellows=40)
    PAPER_AUC = ((N, 0.67), (128, 0.91))  # as printed in the paper, for its own Mulcross sample

    preset = choice(PRESETS)
    line = choice(LINES, doc="Which scores are flagged.")
    psi = param.Integer(default=N, bounds=(SIZES[0], N))
    scene = choice(["one", "all"])  # after those that imply a scene, so that a link's own wins
    neighbours = param.Integer(default=OPENING.neighbours, bounds=(0, MOST))
    fellows = param.Integer(default=OPENING.fellows, bounds=(0, MOST))
    # At the opening seed, both of this tree's path lengths lie within a cut of their means.
    tree = param.Integer(default=22, bounds=(1, TREES))
    cut = param.Integer(default=0, bounds=(0, DEEPEST), doc="Cuts replayed so far.")

    def upgraded(self, fields: Mapping[str, str]) -> Mapping[str, str]:
        """Version 1 had only the whole data set, and only one line."""
        return {**fields, "scene": "all", "line": "top"}

    # One anomaly

    @property
    def company(self) -> Company:
        return Company(self.neighbours, self.fellows)

    @derived_from(*_DIALS)
    def points(self) -> Floats:
        return with_company(*self.company, self.seed)

    @derived_from(*_DIALS)
    def forests(self) -> dict[int, IsolationForest]:
        """By psi, as the verdicts and the replays are."""
        return {psi: forest(self.company, self.seed, psi) for psi in self.TOGGLE}

    @derived_from(*_DIALS)
    def verdicts(self) -> dict[int, Verdict]:
        return {psi: verdict(self.company, self.seed, psi) for psi in self.TOGGLE}

    @derived_from(*_DIALS, "tree", "cut")
    def replays(self) -> dict[int, Replay]:
        return {
            psi: Replay.of(grown, int(self.tree) - 1, self.cut)
            for psi, grown in self.forests.items()
        }

    @property
    def cuts_made(self) -> int:
        """In the longer of the two walks."""
        return max(replay.cuts for replay in self.replays.values())

    @property
    def done(self) -> bool:
        """Whether both walks have reached their leaves."""
        return all(replay.done for replay in self.replays.values())

    @property
    def animation(self) -> Animation | None:
        if self.scene != "one":
            return None
        walks = (Replay.of(grown, int(self.tree) - 1, DEEPEST) for grown in self.forests.values())
        return Animation("cut", range(max(walk.cuts for walk in walks) + 1))

    @property
    def tick_after(self) -> int | None:
        return 750 if self.running else None

    # The whole data set

    @property
    def data(self) -> Labelled:
        return trials.dataset(self.preset, self.seed)

    @derived_from("preset", "seed", "psi")
    def trial(self) -> Trial:
        return self._run(self.psi)

    @derived_from("preset", "seed", "psi", "line")
    def outcome(self) -> Outcome:
        return trials.outcome(self.preset, self.seed, self.psi, self.line)

    @derived_from("preset", "seed")
    def curve(self) -> dict[int, float]:
        """The AUC at each psi tried so far."""
        return {}

    # Long work

    @derived_from(*_DIALS, "scene", "preset", "psi", "line")
    def preparing(self) -> Job[None]:
        """The forests on screen. As a job, they do not hold up other visitors."""
        return Job(self._prepare())

    @derived_from("preset", "seed")
    def sweep(self) -> Job[None]:
        """The curve fills in a size at a time, after the first picture."""
        return Job(self._try_each_size())

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.preparing] if self.scene == "one" else [self.preparing, self.sweep]

    def _prepare(self) -> Steps[None]:
        yield 0.0
        for name in ("forests", "verdicts") if self.scene == "one" else ("trial", "outcome"):
            getattr(self, name)

    def _try_each_size(self) -> Steps[None]:
        for done, psi in enumerate(self.SIZES):
            yield done / len(self.SIZES)
            self._run(psi)

    def _run(self, psi: int) -> Trial:
        """The trial at one psi, which also goes on the curve."""
        result = trials.trial(self.preset, self.seed, psi)
        self.curve[psi] = result.auc
        return result

    # Actions

    @action
    def set(self, name: str, text: str) -> None:
        """What only the whole data set has opens that scene, even if a link does not name it."""
        super().set(name, text)
        if name in ("preset", "line") or self.psi not in self.TOGGLE:
            self.scene = "all"

    @action
    def cut_once(self) -> None:
        self.cut = self.cuts_made + (not self.done)

    @action
    def step_back(self) -> None:
        self.cut = max(self.cuts_made - 1, 0)

    @action
    def new_tree(self) -> None:
        self.tree = self.tree % TREES + 1

    @action
    def advance(self, by: int) -> None:
        """First the toggle, then the cuts, and then the whole data set at ever smaller psi."""
        full, sample = self.TOGGLE
        if self.scene == "all":
            if by < 0 and self.psi == full:
                self.set_up(scene="one", psi=sample)
            else:
                self.psi = self.next_stop([self.SIZES[0], 16, sample, full], self.psi, -by)
        elif by < 0:
            if not self.cut:
                self.psi = full
            self.step_back()
        elif self.psi == full and not self.cut:
            self.psi = sample
        elif not self.done:
            self.cut_once()
        else:
            self.set_up(scene="all", psi=full)

    @action
    def try_swamping(self) -> None:
        self.set_up(scene="one", psi=N, neighbours=MOST, fellows=0, cut=0)

    @action
    def try_masking(self) -> None:
        self.set_up(scene="one", psi=N, neighbours=0, fellows=MOST, cut=0)

    @action
    def try_paper(self) -> None:
        self.set_up(scene="all", preset="paper", line="most", psi=128)

    @action
    def try_tiny(self) -> None:
        self.set_up(scene="all", preset="plain", line="clean", psi=self.SIZES[0])

    @param.depends(*_DIALS, "tree", watch=True)
    def _rewind(self) -> None:
        self.cut = 0

    @param.depends("scene", watch=True)
    def _keep_to_the_toggle(self) -> None:
        if self.scene == "one" and self.psi not in self.TOGGLE:
            self.psi = self.TOGGLE[1]

"""The strips under the map: each is all the rows on one axis, to compare with the other strip."""

from typing import NamedTuple

from iforest.utils.arrays import Bools, Floats
from iforest_lab.lessons.build import calls
from iforest_lab.lessons.build.questions import CALLS
from iforest_lab.lessons.build.readings import FLAG_FROM
from iforest_lab.lessons.build.state import Build


class Strip(NamedTuple):
    name: str
    values: Floats | None = None  # none until the learner has answered
    line: float | None = None
    flagged: Bools | None = None


def strips(lesson: Build) -> list[Strip]:
    """The one that the step is about comes first."""
    seed, step = lesson.seed, lesson.step
    values = calls.values(seed)
    if step not in CALLS:
        paper = _flagging("paper", -values)
        if step == "notebook":
            return [paper]
        return [_flagging("yours", lesson.run.scores) if lesson.run else Strip("yours"), paper]

    auto = Strip("auto", values, calls.model(seed).offset_, calls.flagged(seed))
    if step == "sign":
        return [Strip("values", values if lesson.option else None), Strip("paper", -values)]
    if step == "auto":
        return [auto if lesson.option else Strip("values", values)]
    if step == "contamination":
        given = seed, lesson.share
        share = Strip(
            "share", calls.values(*given), calls.model(*given).offset_, calls.flagged(*given)
        )
        return [share if lesson.option else Strip("share"), auto]
    return [Strip("values", values)]


def _flagging(name: str, scores: Floats) -> Strip:
    return Strip(name, scores, FLAG_FROM, scores >= FLAG_FROM)

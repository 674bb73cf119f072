"""The room as HTML: what one phone shows, and what the projector shows over the lesson."""

from markupsafe import Markup

from iforest_lab.messages import number, preferences
from iforest_lab.messages.templates import environment
from iforest_lab.room import drawings, sentences
from iforest_lab.room.class_forest import KINDS, ClassForest
from iforest_lab.room.polls import Ballot, Poll
from iforest_lab.room.state import Room

_templates = environment(KINDS=KINDS, drawings=drawings)


def _render(name: str, **values: object) -> Markup:
    return Markup(_templates.get_template(f"room/{name}.html").render(values))


def phone(room: Room, device: str) -> dict[str, object]:
    """All that a phone needs, every time, so that one which has missed messages catches up."""
    with room.lock:
        scene = room.scenes.get(preferences.current().lang)
        ballot = scene.ballot if scene else None
        task, is_urgent = Markup(), False
        if room.forest and room.is_cutting:
            task, is_urgent = _tree(room.forest, device), True
        elif ballot and (ballot.is_open or room.polls[ballot.key].total):
            task, is_urgent = _ballot(ballot, room.polls[ballot.key], device), ballot.is_open
        return {
            "html": _render("scene", scene=scene, task=task, is_urgent=is_urgent),
            "link": scene.link if scene else None,
            "is_urgent": is_urgent,
            "phones": len(room.devices),
        }


def _ballot(ballot: Ballot, poll: Poll, device: str) -> Markup:
    bars = poll.bars(ballot) if poll.shows_bars or not ballot.is_open else None
    return _render("ballot", ballot=ballot, bars=bars, mine=poll.votes.get(device))


def _tree(forest: ClassForest, device: str) -> Markup:
    if not (progress := forest.dealt.get(device)):
        return _render("tree", progress=None)
    return _render(
        "tree",
        progress=progress,
        tree=progress.tree + 1,
        next_press=progress.presses + 1,
        plane=drawings.plane(forest, progress),
        sentences=list(sentences.about_a_tree(forest, progress)),
    )


def poll_board(ballot: Ballot, poll: Poll) -> Markup:
    return _render("poll_board", ballot=ballot, bars=poll.bars(ballot), total=poll.total)


def forest_board(forest: ClassForest) -> Markup:
    return _render(
        "forest_board",
        finished=len(forest.finished),
        dealt=len(forest.dealt),
        trees=forest.depths.shape[1],
        whole=[number(mean) for mean in forest.depths.mean(axis=1)],
        depths=drawings.depth_chart(forest),
        means=drawings.mean_chart(forest),
        sentences=list(sentences.about_the_class(forest)),
    )

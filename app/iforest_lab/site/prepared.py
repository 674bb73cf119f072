"""Answers that are drawn when the site is built. static/site/prepared.js shows them."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages.preferences import CHOICES, Preferences
from iforest_lab.ui import links, templates
from iforest_lab.ui.answers import Answer, to_json
from iforest_lab.ui.shell import Shell
from iforest_lab.ui.visit import Visit

type Request = tuple[Any, ...]  # an action and its arguments

STORY = CURRICULUM.keys[0]  # the lesson that can be played right through
PREFERENCES = [Preferences(*chosen) for chosen in product(*CHOICES.values())]
_CONTROL = re.compile(r"""data-action="(\w+)"(?:\s+data-arguments=(['"])(.*?)\2)?""")


class _State(NamedTuple):
    """A link brings back any state but those of an animation, which need their requests too."""

    link: str
    requests: tuple[Request, ...] = ()

    def visit(self) -> Visit:
        visit = Visit(CURRICULUM, dict(parse_qsl(self.link[1:])))
        for request in self.requests:
            visit.handle(*request)
        return visit


def name_of(wanted: Preferences) -> str:
    return "-".join(wanted)


def opening_links() -> dict[str, str]:
    """What the address bar shows as each lesson opens."""
    return {key: links.write(CURRICULUM.new_lesson(key).ask()) for key in CURRICULUM.keys}


def lessons_by_link() -> list[tuple[str, str]]:
    """The links that show a lesson's opening, whatever preferences are added to them."""
    full = opening_links()
    candidates = ["", *(f"?lesson={key}" for key in full), *full.values()]
    lessons = {link: links.read(CURRICULUM, dict(parse_qsl(link[1:])))[0] for link in candidates}
    return [(link, it.key) for link, it in lessons.items() if links.write(it) == full[it.key]]


def openings(key: str) -> dict[str, Any]:
    """A lesson as it opens, with its long work done, by the name of the preferences."""
    visit = Visit(CURRICULUM, {"lesson": key})
    while visit.lesson.job:
        visit.handle("work")
    return _without_repeats({name_of(wanted): _draw(visit, wanted) for wanted in PREFERENCES})


def stories() -> Iterator[tuple[str, dict[str, Any]]]:
    """For each of the preferences, every state of the story, and where each request leads."""
    visits, moves = _explore()
    for wanted in PREFERENCES:
        answers = {str(place): _draw(visit, wanted) for place, visit in enumerate(visits)}
        yield name_of(wanted), _without_repeats(answers) | {"moves": moves}


def _explore() -> tuple[list[Visit], list[dict[str, int]]]:
    """Work every control in every state that is found. Another seed is another story."""
    states = [_State(links.write(CURRICULUM.new_lesson(STORY)))]
    places, moves = {states[0]: 0}, list[dict[str, int]]()
    for state in states:  # It grows meanwhile.
        visit = state.visit()
        moves.append({})
        for request in _requests(visit):
            after = state._replace(requests=(*state.requests, request))
            if (lesson := after.visit().lesson).seed != visit.lesson.seed:
                continue
            if lesson.tick_after is None:
                after = _State(links.write(lesson))
            elif request != ("tick",) and visit.lesson.tick_after is not None:
                continue  # An animation that goes on through presses would have no end of states.
            if places.setdefault(after, len(states)) == len(states):
                states.append(after)
            moves[-1][json.dumps(request, separators=(",", ":"))] = places[after]
    return [state.visit() for state in states], moves


def _requests(visit: Visit) -> list[Request]:
    """What the page can ask of the lesson: by its controls, a clicker, and its own clock."""
    controls = [
        (action, *json.loads(html.unescape(arguments) or "[]"))
        for action, _, arguments in _CONTROL.findall(templates.page(visit))
        if hasattr(visit.lesson, action) or action == "reset"
    ]
    return list(dict.fromkeys([*controls, ("advance", 1), ("advance", -1), ("tick",)]))


def _draw(visit: Visit, wanted: Preferences) -> Answer:
    visit.preferences = wanted
    return Shell(visit).draw()


def _without_repeats(answers: Mapping[str, Answer]) -> dict[str, Any]:
    """Each line of HTML, each frame and each model is given once, and then by its number."""
    pieces: dict[str, int] = {}

    def number(piece: Any) -> int:
        return pieces.setdefault(to_json(piece), len(pieces))

    short = {
        name: answer
        | {
            "html": [number(line) for line in answer["html"][0].split("\n")],
            "frame": number(answer["frame"]),
            "plots": answer["plots"] | {"changes": list(map(number, answer["plots"]["changes"]))},
        }
        for name, answer in answers.items()
    }
    return {"pieces": list(map(json.loads, pieces)), "answers": short}

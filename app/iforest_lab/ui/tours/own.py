"""A lecturer's own tour: from a list of links to one field of a link, and back."""

import base64
import re
import zlib
from typing import NamedTuple
from urllib.parse import parse_qsl

from iforest_lab.messages import Notice, RefusalError, trimmed
from iforest_lab.messages.preferences import CHOICES
from iforest_lab.ui import links
from iforest_lab.ui.curriculum import Curriculum
from iforest_lab.ui.tours.tour import ANSWER, CLICK, Stop, Tour, without_tour

PREFIX = "own1."  # The number is the version of what follows: deflated lines, in base64url.
MAX_LINKS = 40
MAX_CLICKS = 50
MAX_PACKED = 4000  # characters. Many static hosts refuse an address of more than 8,000.
MAX_TEXT = 100_000

# A bullet or a number, as lists have; the link; any clicks; and a note.
_LINE = re.compile(r"(?:(?:[-*•]|\d+[.)])\s+)?(\S+)(?:\s+\+(\d{1,9})(?!\S))?\s*(.*)")
_INVISIBLE = re.compile(r"[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class Problem(NamedTuple):
    """Why a list cannot become a tour."""

    line: int  # from 1, or 0 for the list as a whole
    notice: Notice


def from_list(curriculum: Curriculum, text: str) -> tuple[Tour | None, list[Problem]]:
    """The tour, or else all that is wrong with the list."""
    if len(text) > MAX_TEXT:
        return _refused("too_long")
    lines = enumerate(map(str.strip, _INVISIBLE.sub("", text).splitlines()), 1)
    given = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if not given:
        return _refused("empty")
    if len(given) > MAX_LINKS:
        return _refused("too_many", count=len(given), most=MAX_LINKS)
    checked, problems = [], []
    for number, line in given:
        try:
            checked.append(_checked(curriculum, line))
        except RefusalError as refusal:
            problems.append(Problem(number, refusal.notice))
    if problems:
        return None, problems
    deflated = zlib.compress("\n".join(checked).encode(errors="replace"), 9)
    name = PREFIX + base64.urlsafe_b64encode(deflated).decode().rstrip("=")
    return _refused("too_long") if len(name) > MAX_PACKED else (from_name(curriculum, name), [])


def from_name(curriculum: Curriculum, name: str) -> Tour:
    """The tour that a link holds. Its settings are checked when each stop is reached."""
    try:
        inflater = zlib.decompressobj()
        deflated = base64.urlsafe_b64decode(name.removeprefix(PREFIX) + "==")
        lines = inflater.decompress(deflated, 4 * MAX_TEXT).decode().split("\n")
        if not inflater.eof or len(lines) > MAX_LINKS:
            raise ValueError(name)
        stops = tuple(_stop(number, line) for number, line in enumerate(lines, 1))
        if any(stop.query.get("lesson") not in curriculum.keys for stop in stops):
            raise ValueError(name)
    except (ValueError, zlib.error) as error:
        raise RefusalError("tours.damaged") from error
    return Tour(name, stops)


def to_list(tour: Tour) -> str:
    """A list that gives the same tour, for editing."""
    return "\n".join(_line(stop.link, len(stop.steps), stop.note) for stop in tour.stops)


def _refused(key: str, **values: object) -> tuple[None, list[Problem]]:
    return None, [Problem(0, Notice(f"tours.problem.{key}", values))]


def _line(link: str, clicks: int, note: str) -> str:
    return f"?{link} +{clicks} {note}".strip()


def _parts(line: str) -> tuple[str, int, str]:
    """A line's query, clicks and note."""
    if not (match := _LINE.fullmatch(line)):
        raise RefusalError("tours.problem.no_link", text=_short(line))
    address, clicks, note = match.groups("0")
    if int(clicks) > MAX_CLICKS:
        raise RefusalError("tours.problem.clicks", most=trimmed(MAX_CLICKS))
    return address.strip("<>").partition("#")[0].split("?", 1)[-1], int(clicks), note


def _stop(number: int, line: str) -> Stop:
    link, clicks, note = _parts(line)
    steps = [CLICK] * clicks
    if dict(parse_qsl(link)).get("ask") == "1":  # A question is never left without its answer.
        steps[:1] = [ANSWER]
    return Stop(str(number), link, tuple(steps), note)


def _checked(curriculum: Curriculum, line: str) -> str:
    """The line with every setting written out, so that the tour survives a change of defaults."""
    link, clicks, note = _parts(line)
    query = without_tour(dict(parse_qsl(link)))
    lesson, notices = links.read(curriculum, query)
    if not query.keys() & {"lesson", *lesson.settings()}:
        raise RefusalError("tours.problem.no_link", text=_short(line))
    if notices and notices[0].key == "notice.bad_link":
        raise RefusalError("tours.problem.value", **notices[0].values)
    if notices:
        raise RefusalError(notices[0].key, **notices[0].values)
    is_current = query.get("v", str(lesson.link_version)) == str(lesson.link_version)
    if is_current and (
        unknown := query.keys() - {"v", "lesson", "ask", *CHOICES, *lesson.settings()}
    ):
        raise RefusalError("tours.problem.field", name=_short(min(unknown)))
    return _line(links.write(lesson).removeprefix("?"), clicks, note)


def _short(text: str) -> str:
    return text[:40] + "…" * (len(text) > 40)

"""Sheets and their key as web pages, each of which needs no other file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import iforest_assets
from iforest_assets import palette
from iforest_lab.homework import masking, pictures, reason
from iforest_lab.homework.fairness import Link
from iforest_lab.homework.sheet import Sheet
from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import preferences
from iforest_lab.messages.catalogue import right_to_left
from iforest_lab.messages.templates import environment
from iforest_lab.serving.hosts import is_loopback

SHEETS, ALL_SHEETS, KEY = Path("sheets"), Path("all-sheets.html"), Path("key.html")
_FONTS = {"inter-latin": "U+0-10FFFF", "inter-greek": "U+0370-03FF"}
_ARABIC_FONT = {"vazirmatn-arabic": "U+0600-06FF, U+200C-200E, U+FB50-FEFC"}

_templates = environment(
    pictures=pictures,
    colours=palette.css_variables("light"),
    sizes={"all": masking.ROWS, "sample": masking.SAMPLE, "deliveries": reason.ROWS},
)


@dataclass(frozen=True)
class Lab:
    """The running lab or static site that the links lead to."""

    address: str

    @property
    def phones_can_reach(self) -> bool:
        return not is_loopback(urlsplit(self.address).hostname or "")

    def url(self, link: Link, ask: bool) -> str:
        """A student's link opens on the lesson's question, with its answer out of sight."""
        fields = {"v": _link_version(str(link["lesson"])), **link} | ({"ask": 1} if ask else {})
        return f"{self.address}?{urlencode(fields | preferences.current().link_fields())}"


def pages(sheets: Sequence[Sheet], seed: int, lab: Lab) -> Iterator[tuple[Path, str]]:
    """Each file's name and text. Only the key is given the seed, which makes every answer."""
    for sheet in sheets:
        yield SHEETS / f"sheet-{sheet.number:03}.html", _render("sheets", sheets=[sheet], lab=lab)
    yield ALL_SHEETS, _render("sheets", sheets=sheets, lab=lab)
    yield KEY, _render("key", sheets=sheets, lab=lab, seed=seed)


def _render(name: str, **values: object) -> str:
    template = _templates.get_template(f"homework/templates/{name}.html")
    return template.render(values, fonts=_fonts(right_to_left()))


@cache
def _link_version(lesson: str) -> int:
    return int(CURRICULUM.new_lesson(lesson).link_version)


@cache
def _fonts(with_arabic: bool) -> dict[str, str]:
    """The characters that each font is for, by its data: URL."""
    return {
        iforest_assets.data_url(f"static/fonts/{name}.woff2", "font/woff2"): characters
        for name, characters in (_FONTS | _ARABIC_FONT if with_arabic else _FONTS).items()
    }

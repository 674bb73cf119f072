"""The HTML around the plots."""

from functools import cache

from jinja2 import FileSystemBytecodeCache
from markupsafe import Markup

from iforest_lab.messages import preferences
from iforest_lab.messages.catalogue import catalogue, own_name
from iforest_lab.messages.templates import environment
from iforest_lab.plots import theme
from iforest_lab.ui import checks, controls
from iforest_lab.ui.curriculum import Curriculum
from iforest_lab.ui.tours.text import MenuText, TourText
from iforest_lab.ui.visit import Visit

_templates = environment(
    checks=checks,
    controls=controls,
    theme=theme,
    languages={code: own_name(code) for code in preferences.LANGUAGES},
    terms=list(catalogue("en")["glossary"]),
)


def keep_compiled_in(folder: str) -> None:
    """For the static site, where compiling a template would take longer than all the rest."""
    _templates.bytecode_cache = FileSystemBytecodeCache(folder)


def render(name: str, /, **values: object) -> str:
    """One template, filled in."""
    return _templates.get_template(name).render(values)


def page(visit: Visit, invitation: object = None, lectern: object = None) -> str:
    """The open lesson, in the visitor's language and colours."""
    lesson, curriculum = visit.lesson, visit.curriculum
    with preferences.using(visit.preferences):
        folder, text = f"lessons/{lesson.key}", curriculum.text_of(lesson)
        snippet = lesson.HAS_EXERCISES and render(
            f"{folder}/snippet.txt", lesson=lesson, **text.snippet_values()
        )
        return render(
            f"{folder}/page.html",
            lesson=lesson,
            text=text,
            snippet=snippet,
            frame=_frame(curriculum, lesson.key, visit.preferences),
            visit=visit,
            tours=MenuText(visit, visit.guide),
            next_key=curriculum.after(lesson.key),
            invitation=invitation,
            lectern=lectern,
        )


def notes(visit: Visit) -> str:
    """The speaker's notes, during a tour."""
    if not visit.guide.tour:
        return ""
    with preferences.using(visit.preferences):
        return render("tours/notes.html", tour=TourText(visit, visit.guide, visit.guide.tour))


@cache
def _frame(curriculum: Curriculum, key: str, _: preferences.Preferences) -> dict[str, Markup]:
    """The parts of a page that depend on nothing but the lesson's key and the preferences."""
    return {
        part: Markup(render(f"{part}.html", curriculum=curriculum, key=key))
        for part in ("navigation", "tools", "glossary")
    }

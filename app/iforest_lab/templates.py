"""The HTML around the plots. Templates are in `iforest_assets`, and escape what they are given."""

from functools import cache

import jinja2
from markupsafe import Markup

import iforest
import iforest_assets
from iforest_lab import checks, preferences, text, theme
from iforest_lab.lab import Lab
from iforest_lab.lessons import LESSONS, PARTS
from iforest_lab.plots.tree import MAX_TIPS

_environment = jinja2.Environment(
    loader=jinja2.FunctionLoader(lambda name: iforest_assets.read(f"templates/{name}")),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.globals.update(
    t=text.say,
    reading=text.reading,
    theme=theme,
    wanted=preferences.current,
    languages={code: text.own_name(code) for code in preferences.LANGUAGES},
    terms=list(text.catalogue("en")["glossary"]),
    asset=iforest_assets.read,
    lessons=LESSONS,
    parts=PARTS,
    checks=checks,
    c=iforest.c,
    max_tips=MAX_TIPS,
    abs=abs,
    max=max,
    min=min,
    zip=zip,
)
_environment.filters.update(number=text.number, trimmed=text.trimmed)


def render(name: str, **values: object) -> str:
    """One template, filled in."""
    return _environment.get_template(name).render(values)


def page(lab: Lab, **values: object) -> str:
    """The open lesson, in the visitor's language and colours."""
    lesson = lab.lesson
    with preferences.using(lab.preferences):
        return render(f"lessons/{lesson.key}.html", s=lesson, notices=lab.notices, **values)


@cache
def _fixed(name: str, key: str, _: preferences.Preferences) -> Markup:
    return Markup(render(name, key=key))


def fixed(name: str, key: str = "") -> Markup:
    """A part of the page that depends on nothing but the lesson's key and the preferences."""
    return _fixed(name, key, preferences.current())


_environment.globals.update(fixed=fixed, render=render, invitation=None)

"""The HTML around the plots. Templates are in `iforest_assets`, and escape what they are given."""

from functools import cache

import jinja2

import iforest
import iforest_assets
from iforest_lab import text, theme
from iforest_lab.lessons import LESSONS, PARTS
from iforest_lab.plots.tree import MAX_TIPS

_environment = jinja2.Environment(
    loader=jinja2.FunctionLoader(lambda name: iforest_assets.read(f"templates/{name}")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.globals.update(
    t=text.say, theme=theme, c=iforest.c, reading=text.reading, max_tips=MAX_TIPS
)
_environment.globals.update(asset=iforest_assets.read, lessons=LESSONS, parts=PARTS)
_environment.globals.update(abs=abs, max=max, min=min, zip=zip)
_environment.filters.update(number=text.number, trimmed=text.trimmed)


def render(name: str, **values: object) -> str:
    """One template, filled in."""
    return _environment.get_template(name).render(values)


@cache
def document() -> str:
    """The page around the lab, as a template for Panel to finish."""
    return render("document.html")

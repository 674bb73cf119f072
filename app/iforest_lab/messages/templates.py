"""Filling in templates with messages and numbers. HTML templates escape what they are given."""

from collections.abc import Callable

import jinja2
from markupsafe import Markup

import iforest_assets
from iforest_lab.messages import number, preferences, say, trimmed

_MOST_REMEMBERED = 2000  # results of each macro


def _remembered(macro: Callable[..., Markup]) -> Callable[..., Markup]:
    """The macro with a cache, since most of a page is as it was. It must take plain values only."""
    results: dict[object, Markup] = {}

    def call(*arguments: object, **named: object) -> Markup:
        key = preferences.current(), repr((arguments, named))
        if (result := results.get(key)) is None:
            if len(results) > _MOST_REMEMBERED:
                results.clear()
            result = results[key] = macro(*arguments, **named)
        return result

    return call


def environment(**names: object) -> jinja2.Environment:
    """A template is named by its path in `iforest_assets/templates`, or else in `iforest_lab`."""
    folders = ("iforest_assets", "templates"), ("iforest_lab", "")
    jinja = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(*folder) for folder in folders]),
        auto_reload=False,
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals.update(names, t=say, preferences=preferences.current, assets=iforest_assets)
    jinja.globals.update(remembered=_remembered)
    jinja.filters.update(number=number, trimmed=trimmed)
    return jinja

"""Filling in templates with messages and numbers. HTML templates escape what they are given."""

import jinja2

import iforest_assets
from iforest_lab.messages import number, preferences, say, trimmed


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
    jinja.filters.update(number=number, trimmed=trimmed)
    return jinja

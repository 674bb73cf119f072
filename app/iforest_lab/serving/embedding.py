"""One lesson as a Panel object, for a notebook or for someone else's Panel app."""

import sys

import panel as pn

from iforest_lab.bokeh_internals import notebook_extension_is_loaded
from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui.page import embedded_page
from iforest_lab.ui.shell import Shell
from iforest_lab.ui.visit import Visit


def lesson(key: str, /, **settings: object) -> pn.viewable.Viewable:
    """The lesson with this key. The settings are the fields of its link, `lang` and `theme` too.

    Each call gives a lesson with a state of its own, so an app should call it for each visitor.
    """
    if key not in CURRICULUM.keys:
        raise ValueError(f"there is no lesson {key!r}: choose from {', '.join(CURRICULUM.keys)}")
    known = [*CURRICULUM.new_lesson(key).settings(), "lang", "theme"]
    if unknown := [name for name in settings if name not in known]:
        raise ValueError(f"{key} has no setting {unknown[0]!r}: choose from {', '.join(known)}")
    fields = {name: str(value) for name, value in settings.items()}
    visit = Visit(CURRICULUM, fields | {"lesson": key, "mode": "embed"})
    if visit.notices:
        name = str(visit.notices[0].values.get("name", "table"))
        raise ValueError(f"{key} cannot use {name}={settings[name]!r}")

    if "ipykernel" in sys.modules and not notebook_extension_is_loaded():
        pn.extension(inline=True)  # so that nothing is fetched from outside
    return Shell(visit, embedded_page(CURRICULUM)).page

"""One lesson as a Panel object, for a notebook or for someone else's Panel app."""

import re
import sys
from functools import partial
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

import iforest_assets
from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui import page
from iforest_lab.ui.answers import to_json
from iforest_lab.ui.shell import Shell
from iforest_lab.ui.visit import Visit

_REM_PIXELS = 10  # as document.css sets it


class EmbeddedLesson(JSComponent):
    """In someone else's document, which has another size of rem and none of the lab's files."""

    answer = param.String(doc="The latest one, as JSON.")
    fonts = param.String(doc="The @font-face rules, with the fonts inside them.")

    _esm = page.script() + "\nexport const render = renderInPanel"

    def __init__(self, shell: Shell) -> None:
        styles = re.sub(
            r"([\d.]+)rem",
            lambda rem: f"{float(rem[1]) * _REM_PIXELS:g}px",
            page.styles(CURRICULUM),
        )
        fonts = re.sub(
            r"fonts/[\w.-]+",
            lambda path: iforest_assets.data_url(f"static/{path[0]}", "font/woff2"),
            iforest_assets.read("static/fonts.css"),
        )
        layout = {"sizing_mode": "stretch_width", "margin": 0, "stylesheets": [styles]}
        super().__init__(answer=to_json(shell.draw()), fonts=fonts, **layout)  # type: ignore[no-untyped-call]
        self._shell = shell

    def _handle_msg(self, data: Any) -> None:
        pn.state.execute(partial(self._answer, data))

    async def _answer(self, request: Any) -> None:
        answer = to_json(await self._shell.answer(request))
        # Panel loses changes that are not made under the document's lock.
        pn.state.execute(partial(setattr, self, "answer", answer), schedule=True)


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

    if "ipykernel" in sys.modules and not pn.extension._loaded:
        pn.extension(inline=True)  # so that nothing is fetched from outside
    return EmbeddedLesson(Shell(visit))

"""The component that shows a lesson's HTML, with the plots in their slots."""

import re
from functools import cache

import param
from panel.custom import JSComponent
from panel.viewable import Children

import iforest_assets
from iforest_lab.ui.curriculum import Curriculum

_SHARED_STYLES = (
    "layout",
    "controls",
    "panels",
    "study",
    "practice",
    "explanation",
    "invitation",
    "tours",
    "room",
)
_REM_PIXELS = 10  # as document.css sets it
# It is a CommonJS module, whose names would otherwise join the page's own.
_GIF_ENCODER = f"""const gifenc = {{}};
((exports) => {{ {iforest_assets.read("static/vendor/gifenc.js")}
}})(gifenc);"""


class Page(JSComponent):
    """Native controls in one shadow root, so that labels, keyboard and CSS grid simply work.

    A control names an action in `data-action` or a setting in `data-set`; the script sends it
    here as a message.
    """

    content = param.Dict(doc="The HTML, the link, and which request they answer.")
    plots = Children(doc="One Bokeh pane for each of the content's slots.")
    embedded = param.Boolean(doc="Whether it is part of someone else's page, such as a notebook.")
    fonts = param.String(doc="The @font-face rules, for a page that lacks them.")

    _esm = "\n".join(
        [
            iforest_assets.read("static/vendor/idiomorph.min.js"),
            _GIF_ENCODER,
            *iforest_assets.read_all("static/page"),
        ]
    )


def whole_page(curriculum: Curriculum) -> Page:
    """For the lab's own document, where it also keeps the address bar and the title."""
    return _page(_styles(curriculum))


def embedded_page(curriculum: Curriculum) -> Page:
    """For someone else's document, which has another size of rem and none of the lab's files."""
    styles = re.sub(
        r"([\d.]+)rem", lambda rem: f"{float(rem[1]) * _REM_PIXELS:g}px", _styles(curriculum)
    )
    fonts = re.sub(
        r"fonts/[\w.-]+",
        lambda path: iforest_assets.data_url(f"static/{path[0]}", "font/woff2"),
        iforest_assets.read("static/fonts.css"),
    )
    return _page(styles, embedded=True, fonts=fonts)


def _page(styles: str, **params: object) -> Page:
    layout = {"sizing_mode": "stretch_width", "margin": 0}
    return Page(stylesheets=[styles], **layout, **params)  # type: ignore[no-untyped-call]


@cache
def _styles(curriculum: Curriculum) -> str:
    shared = [iforest_assets.read(f"static/{name}.css") for name in _SHARED_STYLES]
    shared.append(iforest_assets.read("static/pictures.css"))
    return "\n".join([*shared, *curriculum.styles])

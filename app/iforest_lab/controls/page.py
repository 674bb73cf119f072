"""The component that shows a lesson's HTML, with the plots in their slots."""

from typing import ClassVar

import param
from panel.custom import JSComponent
from panel.viewable import Children

import iforest_assets


class Page(JSComponent):
    """Native controls in one shadow root, so that labels, keyboard and CSS grid simply work.

    A control names an action in `data-action` or a setting in `data-set`; the script sends it
    here as a message.
    """

    content = param.Dict(doc="The HTML, the link, and which request they answer.")
    plots = Children(doc="One Bokeh pane for each of the content's slots.")

    _esm = "\n".join(iforest_assets.read_all("static/page"))
    _stylesheets: ClassVar = [
        *(
            iforest_assets.read(f"static/{name}.css")
            for name in ("layout", "controls", "panels", "study")
        ),
        *iforest_assets.read_all("static/lessons"),
    ]

    def _patch_datamodel_ref(self, *_: object, **__: object) -> None:  # type: ignore[override]
        """Panel 1.9 would search all the plots for nested parameters on each change: 30 ms."""

"""What every page of the lab has, whatever serves it: the script, the styles and BokehJS."""

import json
from functools import cache

import iforest_assets
from iforest_lab.ui.bokeh_script import bokeh_script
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
    "pictures",
)


@cache
def script() -> str:
    """The files of static/page as one, after the libraries that they use."""
    # This is a CommonJS module, whose names would otherwise join the page's own.
    gifenc = iforest_assets.read("static/vendor/gifenc.js")
    libraries = [
        iforest_assets.read("static/vendor/idiomorph.min.js"),
        f"const gifenc = {{}};\n((exports) => {{ {gifenc}\n}})(gifenc);",
    ]
    return "\n".join([*libraries, *iforest_assets.read_all("static/page")])


@cache
def styles(curriculum: Curriculum) -> str:
    """Those of the shadow root in which the lab lives."""
    shared = [iforest_assets.read(f"static/{name}.css") for name in _SHARED_STYLES]
    return "\n".join([*shared, *curriculum.styles])


def scripts(curriculum: Curriculum) -> dict[str, bytes]:
    """The two files that the lab's own document needs beside `static`, by their names there."""
    opening = f"""window.openLab = () => openOwnDocument({json.dumps(styles(curriculum))})
window.connectToServer = connectToServer"""
    return {
        "lab.js": f'"use strict";\n{{\n{script()}\n{opening}\n}}'.encode(),
        "bokeh.js": bokeh_script().encode(),
    }

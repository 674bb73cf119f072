"""BokehJS without the half that the lab never uses, which weak Wi-Fi would have to wait for.

Its file is a list of modules, which require each other by their place in the list. A module that
is not needed is emptied. tests/browser/test_bokeh_internals.py checks the result.
"""

import json
import re
from importlib.metadata import distribution

# A lesson that needs another of Bokeh's glyphs or models adds its module here.
_GLYPHS = """
    annular_wedge hspan image line patch quad rect scatter segment text varea vbar vspan vstrip
"""
_USED = (
    "embed/standalone",
    "models/annotations/box_annotation",
    *(f"models/glyphs/{glyph}" for glyph in _GLYPHS.split()),
    "models/mappers/linear_color_mapper",
    "models/plots/plot",
    "models/tickers/fixed_ticker",
)
# Plots require these, but use them only for Bokeh's own protocol, maps, dates and toolbars.
_NEVER_CALLED = (
    "core/util/buffer",
    "core/util/projections",
    "core/util/templating",
    "styles/icons.css",
)
_EMPTY = '(_, module) => { module.exports = "" },'  # which also serves as a style sheet


def bokeh_script() -> str:
    # Importing Bokeh would take longer than starting the lab.
    path = distribution("bokeh").locate_file("bokeh/server/static/js/bokeh.min.js")
    loader, *modules, ending = re.split(r"\n(?=function _\(|\], 0, )", path.read_text("utf-8"))
    places = json.loads(ending[ending.index("{") : ending.index("}") + 1])
    skipped = {places[name] for name in _NEVER_CALLED}
    kept = _with_required({places[name] for name in _USED}, modules, skipped)
    # These only list other modules, and pass over the empty ones.
    kept |= {place for name, place in places.items() if re.search(r"(^|/)(index|main)$", name)}
    kept |= {places["version"]}
    modules = [module if place in kept else _EMPTY for place, module in enumerate(modules)]
    return "\n".join([loader, *modules, ending])


def _with_required(wanted: set[int], modules: list[str], skipped: set[int]) -> set[int]:
    unseen = set(range(len(modules))) - skipped
    found: set[int] = set()
    while wanted:
        found |= wanted
        unseen -= wanted
        wanted = {other for place in wanted for other in _required(modules[place])} & unseen
    return found


def _required(module: str) -> set[int]:
    """The minifier has renamed `require`, but it is still the module's first argument."""
    require = re.escape(re.split("[(,]", module, maxsplit=2)[1])
    return set(map(int, re.findall(rf"\W{require}\((\d+)\)", module)))

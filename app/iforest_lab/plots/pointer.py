"""Clicking, pointing and dragging on a plot, sent as actions like those of any other control."""

from bokeh.models import CustomJS, Plot

from iforest_lab.plots.marks import Marks

# The page that holds the plot takes it from here: see static/page/pointer.js.
_CODE = """export default (args, event) =>
    dispatchEvent(new CustomEvent("lab-pointer", { detail: { ...args, event } }))"""
_EVENTS = {
    "click": ["tap", "doubletap"],  # Bokeh calls any quick second click a double one
    "hover": ["mousemove", "mouseleave"],
    "drag": ["panstart", "pan", "panend"],
}


def listen(plot: Plot, marks: Marks | None, **actions: str) -> None:
    """Call a lesson's action for each gesture named: `click`, `hover` or `drag`.

    The action gets the `id` of the nearest mark (None if there is none within reach), and for
    a click or a drag the pointer's x and y too.
    """
    plot.tags = ["listens"]  # so that the page gives it a cursor for the keyboard
    source = marks.source if marks else None
    callback = CustomJS(args={"plot": plot, "source": source, "actions": actions}, code=_CODE)
    # Moves are always watched, to show a hand over whatever can be clicked.
    for event in {"mousemove", *(event for gesture in actions for event in _EVENTS[gesture])}:
        plot.js_on_event(event, callback)

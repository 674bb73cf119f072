"""A learner without a browser, who works any control of the page and points anywhere on a plot."""

import json

from bs4 import BeautifulSoup


def press(chance, markup):
    """The request of one control. Never Download, which would reach another host."""
    controls = BeautifulSoup(markup, "html.parser").select(
        ":is(.stage, .below) :is(button[data-action], [data-set], [data-change])"
        ":not([aria-disabled=true], [data-action*=download])"
    )
    control = chance.choice(controls)
    arguments = json.loads(control.get("data-arguments", "[]"))
    if control.has_attr("data-action"):
        return control["data-action"], *arguments
    if control.has_attr("data-change"):
        return control["data-change"], *arguments, _value(chance, control)
    return "set", control["data-set"], _value(chance, control)


def _value(chance, control):
    if options := control.select("option"):
        return chance.choice(options)["value"]
    if control.has_attr("data-stops"):
        return str(chance.choice(json.loads(control["data-stops"])))
    if control.has_attr("max"):
        low, high = int(float(control["min"])), int(float(control["max"]))
        return str(chance.choice([low, high, chance.randint(low, high)]))
    if control.get("type") == "text":
        return chance.choice(["x", "", "0", "-3.5", "1e30"])
    return control["value"]


def point(chance, plots):
    """The request of one gesture on a plot, if any plot listens."""
    listening = [plot for plot in plots.values() if "listens" in plot.tags]
    if not listening:
        return None
    plot = chance.choice(listening)
    given = plot.js_event_callbacks["mousemove"][0].args
    gesture, action = chance.choice(list(given["actions"].items()))
    marks = [int(mark) for mark in given["source"].data["id"]] if given["source"] else []
    mark = chance.choice(marks) if marks and (gesture == "drag" or chance.random() < 0.7) else None
    place = [chance.uniform(axis.start, axis.end) for axis in (plot.x_range, plot.y_range)]
    return (action, mark) if gesture == "hover" else (action, mark, *place)

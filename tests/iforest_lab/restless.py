"""A learner without a browser, who works any control of the page and points anywhere on a plot."""

import json

from bs4 import BeautifulSoup

from tests.iforest_lab.visits import data_of


def press(rng, markup):
    """The request of one control. Never Download, which would reach another host."""
    controls = BeautifulSoup(markup, "html.parser").select(
        ":is(.stage, .below) :is(button[data-action], [data-set], [data-change])"
        ":not([aria-disabled=true], [data-action*=download])"
    )
    control = rng.choice(controls)
    arguments = json.loads(control.get("data-arguments", "[]"))
    if control.has_attr("data-text"):
        arguments.append(rng.choice(["", "a,b,c\n1,5,0.1\n2,9,0.4\n7,3,0.2", "1\t1\n1\t1"]))
    if control.has_attr("data-action"):
        return control["data-action"], *arguments
    if control.has_attr("data-change"):
        return control["data-change"], *arguments, _value(rng, control)
    return "set", control["data-set"], _value(rng, control)


def _value(rng, control):
    if options := control.select("option"):
        return rng.choice(options)["value"]
    if control.has_attr("data-stops"):
        return str(rng.choice(json.loads(control["data-stops"])))
    if control.has_attr("max"):
        low, high = int(float(control["min"])), int(float(control["max"]))
        return str(rng.choice([low, high, rng.randint(low, high)]))
    if control.get("type") == "text":
        return rng.choice(["x", "", "0", "-3.5", "1e30"])
    return control["value"]


def point(rng, plots):
    """The request of one gesture on a plot, if any plot listens."""
    listening = [plot for plot in plots.values() if "listens" in plot.tags]
    if not listening:
        return None
    plot = rng.choice(listening)
    gesture, action = rng.choice(list(plot.tags[1].items()))
    sources = [layer.data_source for layer in plot.renderers]
    marks = [int(mark) for one in sources if "tags" in vars(one) for mark in data_of(one)["id"]]
    mark = rng.choice(marks) if marks and (gesture == "drag" or rng.random() < 0.7) else None
    place = [rng.uniform(axis.start, axis.end) for axis in (plot.x_range, plot.y_range)]
    return (action, mark) if gesture == "hover" else (action, mark, *place)

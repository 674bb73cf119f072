"""Answers hold only changes. A page that applies them must end up with the whole."""

import base64
import json
import random

import bokeh.models
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iforest_lab.lessons import CURRICULUM
from iforest_lab.plots.encoding import Column, Encoder
from iforest_lab.plots.marks import Marks, blank_plot
from iforest_lab.ui.answers import piece_changes, to_json
from iforest_lab.ui.shell import Shell
from tests.classroom import run
from tests.iforest_lab.restless import press
from tests.iforest_lab.visits import settle, start

texts = st.lists(st.sampled_from(["", "a", "b", "<p>", "</div"]), max_size=12).map("</div>".join)


def with_pieces(changes, before):
    old = before.split("</div>")
    runs = ([change] if isinstance(change, str) else old[slice(*change)] for change in changes)
    return "</div>".join(piece for run in runs for piece in run)


class Page:
    """What static/page/page.js and plots.js do with an answer."""

    def __init__(self, answer):
        self.content, self.name = {"html": ""}, None
        self.receive(answer)

    def receive(self, answer):
        answer = json.loads(to_json(answer))
        plots = answer.pop("plots")
        if "html" in answer:
            answer["html"] = with_pieces(answer["html"], self.content["html"])
        self.content |= answer | {"number": None, "whole": None, "download": None}
        if plots["name"] != self.name:
            self.name, self.kinds = plots["name"], plots["kinds"]
            self.models = [{} for _ in self.kinds]
        for place, changed in plots["changes"]:
            model = self.models[place]
            model |= changed | (
                {"data": model.get("data", {}) | changed["data"]} if "data" in changed else {}
            )


def ask(shell, action, *arguments):
    return run(shell.answer({"action": action, "arguments": arguments, "lesson": None}))


@given(texts, texts)
def test_changed_pieces_give_back_the_text(text, before):
    assert with_pieces(piece_changes(text, before), before) == text


def test_unchanged_pieces_are_referred_to_in_runs():
    assert piece_changes("</div>".join("abxde"), "</div>".join("abcde")) == [[0, 2], "x", [3, 5]]


def test_only_the_columns_that_differ_are_sent():
    plot = blank_plot()
    marks = Marks(plot, "Scatter", "x y")
    encoder = Encoder({"only": plot})
    marks.show(x=[1, 2], y=3)
    place = encoder.whole()["kinds"].index("ColumnDataSource")
    marks.show(x=[1, 2], y=4)
    assert encoder.changes() == {"changes": [(place, {"data": {"y": [4, 4]}})]}
    marks.show(x=[1, 2], y=4)
    assert encoder.changes() == {"changes": []}


@pytest.mark.slow
@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_after_any_presses_the_changes_add_up_to_the_whole(key):
    rng, shell = random.Random(key), Shell(start({"lesson": key}))
    page = Page(shell.draw())
    for turn in range(16):
        other = {5: ("prefer", "theme", "dark"), 10: ("visit", "score"), 11: ("visit", key)}
        page.receive(ask(shell, *other.get(turn) or press(rng, page.content["html"])))
        assert not page.content["failed"]
    assert vars(page) == vars(Page(shell.draw(whole=True)))


def decoded(value, models):
    match value:
        case {"model": place}:
            return models[place]
        case {"low": low, "step": step, **packed}:
            return low + step * decoded(packed, models).cumsum(dtype=np.uint16).astype(float)
        case {"bytes": packed, "dtype": dtype, "shape": shape}:
            return np.frombuffer(base64.b64decode(packed), dtype).reshape(shape)
        case dict():
            return {name: decoded(item, models) for name, item in value.items()}
        case list():
            return [decoded(item, models) for item in value]
    return value


@pytest.mark.slow
@pytest.mark.parametrize("key", CURRICULUM.keys[1:])
def test_bokeh_s_own_classes_accept_every_model_of_a_lesson(key):
    lab = settle(start({"lesson": key, "ask": "0", "theme": "dark", "mode": "present"}))
    page, models = Page(Shell(lab).draw()), []
    for kind, encoded in zip(page.kinds, page.models, strict=True):
        properties = decoded(encoded, models)
        if "major_label_overrides" in properties:
            properties["major_label_overrides"] = dict(properties["major_label_overrides"])
        models.append(getattr(bokeh.models, kind)(**properties))
    assert isinstance(models[-1], bokeh.models.Plot)


def received(values):
    return np.asarray(decoded(json.loads(to_json(Column.of(values).encoded())), []))


@given(st.integers(0, 99), st.sampled_from([0, 1.7e9]), st.sampled_from([0, 30, 1e6, 1e300]))
def test_a_long_column_arrives_close_to_itself_whatever_its_offset_and_outlier(seed, offset, far):
    values = offset + np.r_[np.random.default_rng(seed).normal(size=500), far]
    assert np.abs(received(values) - values).max() < 0.001


@pytest.mark.parametrize(
    "values", [np.arange(300)[::-1], np.arange(300) * 1000, np.full(300, 0.3), np.full(300, np.nan)]
)
def test_ids_constants_and_gaps_arrive_exactly(values):
    np.testing.assert_array_equal(received(values), values)

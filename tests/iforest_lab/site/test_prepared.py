"""What the site's build works out ahead must be what a visit would have given."""

import asyncio
import json
import math
import random
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl

import pytest

from iforest.utils.progress import finish
from iforest_lab.compute import sweeps
from iforest_lab.compute.sweeps import Sweep, cached_steps
from iforest_lab.lessons import CURRICULUM
from iforest_lab.site import prepared
from iforest_lab.site.bridge import Bridge
from iforest_lab.ui.shell import Shell
from tests.iforest_lab.visits import html, start


@pytest.mark.slow
def test_any_way_through_the_story_shows_what_a_visit_shows():
    _, story = next(prepared.stories())
    choices, scenes = random.Random(0), set()
    for _ in range(5):
        lab, place = start({}), 0
        for _ in range(120):
            moves = story["moves"][place]
            request = choices.choice([*moves, *['["advance",1]', '["tick"]'] * 8])
            lab.handle(*json.loads(request))
            place = moves[request]
            lines = [story["pieces"][line] for line in story["answers"][str(place)]["html"]]
            assert ["\n".join(lines)] == Shell(lab).draw()["html"]
            scenes.add(lab.lesson.scene)
    assert scenes == set(lab.lesson.param.scene.objects)


def test_each_listed_link_opens_its_lesson_as_the_navigation_does():
    listed = prepared.lessons_by_link()
    assert len(listed) == 2 * len(CURRICULUM.keys) + 1
    for link, key in listed:
        assert html(start(dict(parse_qsl(link[1:])))) == html(start({"lesson": key})), link


def test_an_opening_is_offered_only_for_a_lesson_that_is_as_it_was_drawn():
    def ask(bridge, action, *arguments):
        request = json.dumps({"action": action, "arguments": arguments})
        with ThreadPoolExecutor() as threads:  # Playwright may have a loop running in this one.
            return json.loads(threads.submit(asyncio.run, bridge.answer(request)).result())

    bridge = Bridge("?lesson=cuts", prepared.opening_links())
    assert ask(bridge, "visit", "score") == {"opening": "score"}
    assert ask(bridge, "draw")["lesson"] == "score"
    assert ask(bridge, "visit", "cuts")["lesson"] == "cuts"  # It may hold the visitor's answers.
    ask(bridge, "paste", "\n".join(f"{x},{x * x % 7}" for x in range(12)))
    assert "data=own" in ask(bridge, "visit", "forest")["link"]


@pytest.mark.parametrize("is_timed", [False, True])
def test_a_stored_result_is_there_at_once_but_a_time_is_the_visitor_s_own(monkeypatch, is_timed):
    def experiment_that_takes(seconds):
        @cached_steps(4, is_timed)
        def experiment(n):
            yield 0
            return 2 * n, seconds

        return experiment

    monkeypatch.setattr(sweeps, "store", sweeps.Store())
    sweeps.store.is_filling = True
    finish(experiment_that_takes(math.inf)(1))
    sweeps.store.is_filling = False

    sweep = Sweep(experiment_that_takes(0.5), {"stored": (1,), "other": (2,)}, {})
    assert sweep.of == {"stored": (2, math.inf)}
    assert sweep.by_task == {}  # which the next sweep would not run again
    sweep.advance()
    assert sweep.of == {"stored": (2, 0.5 if is_timed else math.inf), "other": (4, 0.5)}

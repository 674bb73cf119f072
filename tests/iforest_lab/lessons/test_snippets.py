"""Each lesson's "Show the code" gives the numbers that the lesson shows."""

import re
from html import unescape

import pytest

from iforest_lab.lessons import CURRICULUM
from iforest_lab.lessons.family.forests import METHODS
from iforest_lab.lessons.pitfalls.beliefs import BELIEFS
from tests.iforest_lab.visits import WITH_EXERCISES, html, visit, words

pytestmark = pytest.mark.slow

SEEN = f"lesson=pitfalls&picks={'x' * len(BELIEFS)}"
LINKS = [
    *(f"lesson={key}&seed=3" for key in WITH_EXERCISES),
    "data=faithful&point=9&tree=4",
    "edited=1_1~2_3~4_-1~0_0",
    "lesson=forest&data=wave&trees=12",
    "lesson=forest&data=blob&trees=200&probe=1_2",
    "probe=3_3&tree=7",
    "lesson=algorithm&step=4",
    "lesson=algorithm&seed=11&point=13&step=111",
    "lesson=subsample&preset=paper&psi=64",
    *(f"lesson=subsample&preset=paper&line={line}" for line in ("most", "top")),
    "lesson=explain&changed=3_5&roles=4_log&row=30",
    *(f"lesson=explain&table={name}&seed=2" for name in ("payments", "machine", "pipeline")),
    "lesson=explain&table=payments&within=0&row=9",
    "lesson=distance&n=33&point=middle&tree=100&seed=999999",
    "lesson=benchmark&data=ionosphere&seed=2",
    "lesson=benchmark&data=mulcross",
    "lesson=benchmark&data=mulcross&scope=all",
    "lesson=settings&data=ionosphere&trees=1&seed=999999",
    "lesson=settings&data=ionosphere&dial=psi&psi=3&train=normal",
    "lesson=settings&dial=height&height=5&seed=1",
    "lesson=noise&noise=1",
    "lesson=noise&noise=33&kind=heavy&columns=kurtosis",
    *(f"{SEEN}&belief={name}" for name in BELIEFS),
    f"{SEEN}&belief=scaling&knob=3",
    f"{SEEN}&belief=time&knob=3",
    *(f"lesson=family&data=ring&seed=2&method={method}" for method in METHODS),
    "lesson=pitfalls",
    "lesson=family&level=0",
    "lesson=streams",
    "lesson=streams&features=shingles&injected=drift84&step=99",
    "lesson=streams&features=spread&window=30&seed=3",
]


@pytest.mark.parametrize("link", LINKS)
def test_the_code_shown_prints_numbers_that_are_on_screen(link, capsys):
    lab = visit(link)
    assert lab.notices == []
    CURRICULUM.new_view(lab.lesson.key).draw(lab.lesson)
    page = html(lab)
    exec(unescape(re.search("<code>(.*?)</code></pre>", page, re.DOTALL)[1]), {})
    lines = [line.rsplit(": ", 1) for line in capsys.readouterr().out.splitlines()]
    assert {len(line) for line in lines} == {2}, 'a snippet prints lines such as "score: 0.61"'
    printed, key = [number for _, number in lines], lab.lesson.key
    if key == "algorithm":  # It also prints where the steps are leading.
        lab.handle("begin", "normalise")
        page = page.split('<div class="tries">')[0] + html(lab)
    on_screen = words(page.split('<div class="tries">')[0].replace("><", "> <")).replace("−", "-")
    assert len(printed) >= 2
    for number in printed:
        assert re.search(rf"(?<![\d.]){re.escape(number)}(?!\d)", on_screen), number

    if key in ("distance", "benchmark", "settings", "noise", "pitfalls"):
        stage = page.partition('class="stage')[2].partition('class="below"')[0]
        assert len(printed) <= 3
        assert set(printed) <= {w.strip(".,%") for w in words(stage.replace("<", " <")).split()}
    if key in ("family", "streams"):
        for name, number in lines:
            assert f"{name} {number}" in words(page) or f"Latest score: {number}." in words(page)

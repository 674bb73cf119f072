"""Each sheet is solved from its page alone, by plain arithmetic, and held against the key."""

import re
from fractions import Fraction
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from bs4 import BeautifulSoup
from numpy.random import RandomState

from iforest_lab.homework.pages import ALL_SHEETS, KEY, Lab, pages
from iforest_lab.homework.reason import Reason
from iforest_lab.homework.scoring import Scoring
from iforest_lab.homework.sheet import Sheet
from iforest_lab.homework.tracing import Tracing
from iforest_lab.lessons.score.state import Score
from iforest_lab.lessons.subsample.state import Subsample
from iforest_lab.messages.preferences import LANGUAGES, Preferences, using
from tests.iforest_lab.visits import html, status, visit, words

pytestmark = pytest.mark.xdist_group("homework")  # so that the sheets are drawn once

SEED, ADDRESS = 987_654_321, "https://example.org/lab/"


@pytest.fixture(scope="module")
def sheets():
    return [Sheet.draw(SEED, number) for number in range(1, 7)]


@pytest.fixture(scope="module")
def many(sheets):
    """Sixty, with the masking cases taken in turn, since those are slow to draw."""
    return [
        Sheet(i + 1, Tracing.draw(r), Scoring.draw(r), sheets[i % 6].masking, Reason.draw(r))
        for i, r in enumerate(map(RandomState, range(60)))
    ]


def written(sheets, lang="en"):
    with using(Preferences(lang)):
        return dict(pages(sheets, SEED, Lab(ADDRESS)))


@pytest.fixture(scope="module")
def exercises(many):
    """For each of the four exercises, pairs of a sheet's section and the key's."""
    files = written(many)
    asked, told = (
        BeautifulSoup(files[name], "html.parser").select("section") for name in (ALL_SHEETS, KEY)
    )
    assert len(asked) == len(told) == 4 * len(many)
    return [list(zip(asked[i::4], told[i::4], strict=True)) for i in range(4)]


def numbers(text):
    return [float(n) for n in re.findall(r"-?\d+\.?\d*", re.sub(r"(?<=\d),", "", minus(text)))]


def minus(text):
    return text.replace("−", "-")


def table(section):
    """The numbers of each row."""
    rows = section.select("tr")[1:]
    return [numbers(" ".join(cell.text for cell in row.select("td"))) for row in rows]


def answers(section):
    return [float(minus(bold.text)) for bold in section.select(".working b")]


def c(n):
    return float(2 * sum(Fraction(1, i) for i in range(1, n)) - Fraction(2 * (n - 1), n))


def drawn_tree(section):
    """The words at each place, and the place that each answer leads to."""
    text = {tuple(numbers(g["transform"])): g.text.strip() for g in section.select(".tree g")}
    branches = {
        ((float(line["x1"]), float(line["y1"])), word.text): (float(line["x2"]), float(line["y2"]))
        for line, word in zip(section.select("line"), section.select(".branch"), strict=True)
    }
    return text, branches


def test_the_tree_traced_by_hand(exercises):
    for sheet, key in exercises[0]:
        (text, branches), leaves, cuts = drawn_tree(sheet), {}, {}
        for point, (x, y) in enumerate(table(sheet), start=1):
            place, cuts[point] = next(iter(text)), 0
            while text[place]:
                column, _, threshold = minus(text[place]).split()
                value = x if column == "x" else y
                assert value != float(threshold)
                place = branches[place, "yes" if value < float(threshold) else "no"]
                cuts[point] += 1
            leaves.setdefault(place, []).append(point)
        filled = drawn_tree(key)[0]
        assert {p: numbers(filled[p]) for p in text if not text[p]} == leaves

        size = {point: len(points) for points in leaves.values() for point in points}
        asked = numbers(sheet.select("li")[1].contents[0])
        given = dict(numbers(span.text) for span in sheet.select(".given span"))
        assert given == {n: round(c(int(n)), 2) for n in given}
        assert answers(key) == [round(cuts[point] + given[size[point]], 2) for point in asked]
        assert sorted(size[point] > 1 for point in asked) == [False, True]


def test_the_scores_calculated_by_hand_however_they_are_rounded(exercises):
    for sheet, key in exercises[1]:
        before, harmonic = numbers(sheet.select(".given span")[1].text)
        n = int(before) + 1
        from_the_sheet = 2 * harmonic - 2 * (n - 1) / n
        for cuts in c(n), from_the_sheet, round(from_the_sheet, 2):
            expected = [cuts]
            for depths in table(sheet):
                mean = sum(depths) / len(depths)
                expected += mean, 2 ** (-mean / cuts)
            assert answers(key) == [round(value, 2) for value in expected]
        assert f"Row {'P' if expected[2] > expected[4] else 'Q'} is odder" in key.text
        assert min(expected[2::2]) < 0.5 < max(expected[2::2])


def test_the_diagnosis_made_by_hand(exercises):
    for sheet, key in exercises[2]:
        _, fellows, alone, swamped, both = np.array(table(sheet))
        swamping, masking = (swamped - alone).round(1), (both - swamped).round(1)
        [masked] = np.flatnonzero(masking > swamping)
        assert answers(key) == [*np.c_[swamping, masking].ravel(), fellows[masked] / 16]
        assert f"Case {'AB'[masked]} is mainly masking" in key.text
        before, after = numbers(re.search(r"here from .*\d", key.text)[0])
        assert before < after
        assert before == pytest.approx(2 ** (-both[masked] / c(4096)), abs=0.007)
        marks = [len(picture.select("path:not(.star)")) for picture in sheet.select(".close-up")]
        assert marks == fellows.tolist()


def test_the_reason_found_by_hand(exercises):
    directions = set()
    for sheet, key in exercises[3]:
        value, low, high, saved = np.transpose(table(sheet))
        assert f"c(n) = {c(250):.2f}" in sheet.text
        assert answers(key) == [round(saved.sum(), 2), round(round(c(250), 2) - saved.sum(), 2)]
        [odd] = np.flatnonzero((value < low) | (value > high))
        sentence = key.blockquote.text
        assert odd == saved.argmax()
        assert numbers(sentence) == [value[odd], low[odd], high[odd]]
        assert ["amount", "items", "distance", "time"][odd] in sentence
        directions.add(direction := "high" if value[odd] > high[odd] else "low")
        assert f"unusually {direction}" in sentence
        assert not re.search("tree|cut|score", sentence)
    assert directions == {"high", "low"}


def test_each_line_of_working_gives_its_result(exercises):
    lines = [
        span for pairs in exercises for _, key in pairs for span in key.select(".working span")
    ]
    sums = [line for line in lines if line.b]
    assert len(sums) == 60 * (2 + 5 + 5 + 2)
    for line in sums:
        *_, formula, result = " ".join(line.decode_contents().split()).split(":")[-1].split(" = ")
        for sign, python in {"−": "-", "×": "*", ",": "", "<sup>": "**(", "</sup>": ")"}.items():
            formula = formula.replace(sign, python)
        shown = words(result)
        assert round(eval(formula), len(shown.partition(".")[2])) == float(shown), line


def test_each_student_has_numbers_and_links_of_their_own(sheets, exercises):
    for pairs in exercises[0], exercises[1], exercises[3], exercises[2][:6]:
        assert len({str(table(sheet)) for sheet, _ in pairs}) == len(pairs)
        assert len({sheet.a["href"] for sheet, _ in pairs}) == len(pairs)
    assert {sheet.masking.masked.name for sheet in sheets} == {"A", "B"}


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_student_s_file_has_no_answer_and_needs_no_other_file(sheets, lang):
    files = written(sheets, lang)
    assert str(SEED) in files.pop(KEY)
    assert not any(str(SEED) in page for page in files.values())
    for sheet, page in zip(sheets, files.values(), strict=False):
        assert f'<html lang="{lang}"' in page
        assert not re.search(r"<!--|<script|\bsrc=|url\((?!data:)|<[^>]* (hidden|data-)", page)
        tree, score, masking, reason = BeautifulSoup(page, "html.parser").select("section")
        assert not tree.select(".found")
        scoring = sheet.scoring
        for section, results in [
            (tree, [walk.h for walk in sheet.tracing.walks if walk.h % 1]),
            (score, [scoring.average_cuts, *(row.score for row in scoring.rows)]),
            (masking, [sheet.masking.masked.fellows_sampled]),
            (reason, [sheet.reason.cuts_saved, sheet.reason.path_length]),
        ]:
            assert not {round(result, 2) for result in results} & set(
                numbers(section.get_text(" "))
            )


def links(page):
    return [unescape(url) for url in re.findall(r'href="(http[^"]*)"', page)]


def test_a_student_s_link_opens_on_a_question_and_shows_no_answer(sheets):
    for sheet, page in zip(sheets[:3], written(sheets, "fa").values(), strict=False):
        assert all(url.startswith(f"{ADDRESS}?") for url in links(page))
        tree, score, masking, _ = labs = [visit(urlsplit(url).query) for url in links(page)]
        for lab in labs:
            assert (lab.notices, lab.preferences.lang) == ([], "fa")
            assert lab.lesson.is_asking == lab.lesson.ASKS
        assert (tree.lesson.step, tree.lesson.cutting, tree.lesson.scoring) == (1, None, False)
        grown = tree.lesson.forest.trees[0]
        np.testing.assert_array_equal(grown.threshold, sheet.tracing.tree.threshold)
        assert score.lesson.n != sheet.scoring.n
        assert sheet.scoring.n in Score.SIZES
        assert f"{sheet.scoring.average_cuts:.2f}" not in words(html(score))
        for case in sheet.masking.cases:
            assert masking.lesson.company != case.company
            assert set(case.company) <= set(Subsample.DIAL_STOPS)


def test_the_key_s_links_show_the_key_s_numbers(sheets):
    sheet = sheets[0]
    queries = [urlsplit(url).query for url in links(written([sheet])[KEY])]
    assert not any("ask" in dict(parse_qsl(query)) for query in queries)
    score, masking = map(visit, queries)
    assert score.lesson.score == pytest.approx(sheet.scoring.odder.score)
    assert f"masking adds {sheet.masking.masked.verdict.masking:g}" in status(masking)

"""Using a lesson without a browser."""

import re
from html import unescape
from urllib.parse import parse_qsl

from iforest_lab.lessons import CURRICULUM
from iforest_lab.ui.templates import page
from iforest_lab.ui.visit import Visit

WITH_EXERCISES = [key for key in CURRICULUM.keys if CURRICULUM.new_lesson(key).HAS_EXERCISES]


def start(fields, **options):
    """The lab as it opens, before any long work."""
    return Visit(CURRICULUM, fields, **options)


def visit(link):
    """The lab at this link, with its long work done. Add `ask=1` to open on the question."""
    return settle(start({"ask": "0"} | dict(parse_qsl(link.removeprefix("?")))))


def settle(lab):
    while lab.lesson.job:
        lab.handle("work")
    return lab


def html(lab):
    return page(lab)


def words(markup):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", markup)).split())


def status(lab):
    """The sentence under the picture."""
    return words(re.search(r'role="status">(.*?)</div>', html(lab), re.DOTALL).group(1))


def data_of(source):
    """The columns of one layer of a plot."""
    return {name: column.values.tolist() for name, column in source.data.items()}

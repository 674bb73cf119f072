"""The catalogues of messages."""

import re
from collections import Counter
from string import Formatter

import pytest

from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import say
from iforest_lab.messages.catalogue import catalogue
from iforest_lab.messages.preferences import LANGUAGES, Preferences, using
from tests.iforest_lab.visits import WITH_EXERCISES, html, settle, status, visit

TERMS = {
    "forest": ("غابة العزل", "جنگل ایزوله"),
    "score": ("درجة الشذوذ", "نمره ناهنجاری"),
    "path": ("طول المسار", "طول مسیر"),
    "sample": ("عيّنة فرعية", "زیرنمونه"),
    "swamping": ("الإغراق", "غرق شدن"),
    "masking": ("التقنّع", "پنهان ماندن"),
}


def messages(table, prefix=""):
    """By dotted key, with the plural forms of a message under its own."""
    for name, value in table.items():
        if isinstance(value, str):
            yield prefix + name, {"other": value}
        elif value.keys() >= {"one", "other"}:
            yield prefix + name, value
        else:
            yield from messages(value, f"{prefix}{name}.")


def placeholders(message):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(message) if name}


def tags(message):
    return Counter(re.findall(r"<(/?)(\w+)", message))


@pytest.mark.parametrize("lang", LANGUAGES[1:])
def test_a_translation_has_every_message_with_the_same_placeholders(lang):
    english, translated = (dict(messages(catalogue(code))) for code in ("en", lang))
    assert translated.keys() == english.keys()
    for key, forms in translated.items():
        needed = placeholders(english[key]["other"])
        assert placeholders(forms["other"]) == needed, key
        for message in forms.values():
            assert placeholders(message) <= set().union(
                *map(placeholders, english[key].values())
            ), key
            opened = tags(message)
            assert all(
                opened["/", t] == n for (end, t), n in opened.items() if not end and t != "br"
            ), key
        if (
            len(re.findall(r"\b[a-z]{3,} [a-z]{3,}", re.sub("{.*?}", "", english[key]["other"])))
            > 2
        ):
            assert forms["other"] != english[key]["other"], key


def test_the_agreed_terms_are_used():
    for key, terms in TERMS.items():
        for lang, term in zip(("ar", "fa"), terms, strict=True):
            assert catalogue(lang)["glossary"][key]["term"].startswith(term)


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_each_state_can_be_told_in_each_language(key):
    lab = visit(f"lesson={key}")
    actions = [(name,) for name in dir(type(lab.lesson)) if name.startswith("try_")]
    for action in [
        ("predict", "a"),
        ("answer", 1, "right"),
        ("answer", 2, "wrong1"),
        *actions,
    ]:
        lab.handle(*action)
        assert lab.notices == []
        pages = set()
        for lang in LANGUAGES:
            lab.handle("prefer", "lang", lang)
            pages.add(html(settle(lab)))
        assert len(pages) == len(LANGUAGES)
        lab.handle("prefer", "lang", "en")
        assert not re.search(r"\w\.[A-Z]", status(lab))  # sentences that have run together


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_longest_answer_is_no_better_than_a_guess(lang):
    questions = [
        check for key in WITH_EXERCISES for check in catalogue(lang)[key]["check"].values()
    ]
    longest = [len(q["right"]) > max(len(q["wrong1"]), len(q["wrong2"])) for q in questions]
    assert sum(longest) <= len(questions) / 3


def test_a_message_that_is_not_translated_yet_is_given_in_english(monkeypatch):
    monkeypatch.setitem(catalogue("en"), "new", {"rows": {"one": "a row", "other": "rows"}})
    with using(Preferences(lang="fa")):
        assert say("new.rows", count=1) == "a row"
        with pytest.raises(KeyError, match="there is no message 'new"):
            say("new.columns")

"""The check questions at the end of each lesson."""

from collections.abc import Iterable, Mapping
from hashlib import sha256

from iforest_lab.messages.catalogue import catalogue

QUESTIONS = 1, 2
RIGHT, OPTIONS = "right", ("right", "wrong1", "wrong2")


def options(lesson: str, question: int) -> list[str]:
    """In an order that is always the same, and gives nothing away."""
    return sorted(
        OPTIONS, key=lambda option: sha256(f"{lesson}{question}{option}".encode()).digest()
    )


def lessons_with_checks(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if "check" in catalogue("en")[key]]


def outcome(option: str) -> str:
    return "right" if option == RIGHT else "wrong"


def passed(answers: Mapping[int, str]) -> bool:
    """Whether every question has been answered, and rightly."""
    return all(answers.get(question) == RIGHT for question in QUESTIONS)

"""The check questions at the end of each lesson."""

from hashlib import sha256

QUESTIONS = 1, 2
RIGHT, OPTIONS = "right", ("right", "wrong1", "wrong2")


def options(lesson: str, question: int) -> list[str]:
    """In an order that is always the same, and gives nothing away."""
    return sorted(
        OPTIONS, key=lambda option: sha256(f"{lesson}{question}{option}".encode()).digest()
    )

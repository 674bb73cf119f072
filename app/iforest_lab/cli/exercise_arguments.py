"""The options of the command `exercises`."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from iforest_lab.messages.preferences import LANGUAGES

MOST_STUDENTS = 999
_LONGEST_ADDRESS = 200  # so that a link's QR code can still be read from paper


def add_exercise_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("folder", type=Path, metavar="DIR", help="made if need be; no file in it is replaced")
    students = _whole_number(1, MOST_STUDENTS)
    add("--students", type=students, required=True, metavar="N", help="how many sheets to write")
    add("--lang", choices=LANGUAGES, default="en", help="the language of the sheets and the key")
    seed = "the same seed gives the same sheets (default: a new one, which the key records)"
    add("--seed", type=_whole_number(0, 2**32 - 1), metavar="N", help=seed)
    address = "of the lab or static site that the links open (default: %(default)s)"
    add("--address", type=_address, default="http://127.0.0.1:5006/", metavar="URL", help=address)


def _whole_number(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(
                f"expected a whole number from {low} to {high}, not {text!r}"
            )
        return int(text)

    return read


def _address(text: str) -> str:
    """An address that was copied from the browser loses its own lesson and settings."""
    host, path = r"(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?", r"(?:/[^\s?#]*)?"
    found = re.fullmatch(rf"(https?://{host}{path})(?:[?#]\S*)?", text.strip(), re.IGNORECASE)
    if not found or len(found[1]) > _LONGEST_ADDRESS:
        raise argparse.ArgumentTypeError(
            f"expected an address such as https://example.org/lab/, of at most {_LONGEST_ADDRESS} "
            f"characters, not {text!r}"
        )
    return found[1] if found[1].endswith(("/", ".html")) else f"{found[1]}/"

"""The command `exercises`."""

import secrets
from argparse import Namespace

from iforest.utils.progress import Steps
from iforest_lab.cli.output import new_files, with_progress
from iforest_lab.cli.paths import require_unused, require_writable_folder
from iforest_lab.homework.pages import ALL_SHEETS, KEY, SHEETS, Lab, pages
from iforest_lab.homework.sheet import Sheet
from iforest_lab.messages import plain, say


def write_exercises(arguments: Namespace) -> None:
    folder, lab = arguments.folder, Lab(arguments.address)
    require_writable_folder(folder)
    require_unused(folder / name for name in (KEY, ALL_SHEETS, SHEETS))
    # With a fixed default, any student could run this command and read the key.
    seed = secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    sheets = with_progress(_draw(seed, arguments.students), "writing")
    with new_files() as write:
        for name, page in pages(sheets, seed, lab):
            write(folder / name, page)
    places = {"folder": folder / SHEETS, "all": folder / ALL_SHEETS}
    print(plain(say("homework.done.sheets", count=len(sheets), **places)))
    print(plain(say("homework.done.key", path=folder / KEY, seed=seed)))
    if not lab.phones_can_reach:
        print(plain(say("homework.done.local", address=lab.address)))


def _draw(seed: int, students: int) -> Steps[list[Sheet]]:
    sheets = []
    for done in range(students):
        yield done / students
        sheets.append(Sheet.draw(seed, done + 1))
    return sheets

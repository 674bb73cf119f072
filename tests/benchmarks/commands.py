"""Made-up files, and what a command costs on one."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import openpyxl

COLUMNS = list("abcdefghij")
# A process starts with its parent's peak of memory, so a small one stands between.
_MEASURE = """
import json, os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
cost = time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000
print(json.dumps([*cost, os.waitstatus_to_exitcode(status)]))
"""


class Cost(NamedTuple):
    seconds: float
    processor: float
    megabytes: float
    status: int
    said: str

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.processor:.2f} of CPU), {self.megabytes:.0f} MB"


def run(environment, *arguments, status=0):
    """Python with these arguments."""
    command = [sys.executable, "-Sc", _MEASURE, sys.executable, "-P", *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    cost = Cost(*json.loads(done.stdout), done.stderr)
    assert cost.status == status, cost.said
    return cost


def with_bytecode(environment, folder):
    """An installed package has its bytecode, so the first run saves it for the others."""
    kept = {name: value for name, value in environment.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return kept | {"PYTHONPYCACHEPREFIX": str(Path(folder, "bytecode"))}


def table(rows):
    return np.random.default_rng(rows).lognormal(5, 0.5, (rows, len(COLUMNS))).round(3)


def write_csv(folder, rows):
    path = Path(folder, f"{rows}.csv")
    np.savetxt(path, table(rows), "%.3f", ",", header=",".join(COLUMNS), comments="")
    return path


def write_xlsx(path, rows):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)
    return path

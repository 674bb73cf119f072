"""Refusing a table past the cell limit: python -m tests.benchmarks.refusals"""

import gzip
import json
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow
import pyarrow.parquet

from tests.benchmarks.baseline import releases
from tests.benchmarks.commands import run, with_bytecode, write_csv

ROWS, WIDTH = 510_000, 100
NAMES = [f"c{j}" for j in range(WIDTH)]


def files(folder):
    """Each is within every other limit. A full workbook is not, so this one is mostly blank."""
    digits = np.random.default_rng(0).integers(0, 10, (1000, WIDTH))
    header, lines = ",".join(NAMES), "".join(f"{','.join(map(str, row))}\n" for row in digits)
    text = f"{header}\n{lines * (ROWS // 1000)}".encode()
    quoted = "".join(f'"a\nb",{line[2:]}\n' for line in lines.splitlines())
    contents = {
        "plain.csv": text,
        "quoted.csv": f"{header}\n{quoted * (ROWS // 1000)}".encode(),
        "packed.csv.gz": gzip.compress(text, 1),
    }
    for name, data in contents.items():
        Path(folder, name).write_bytes(data)
        yield Path(folder, name)
    with zipfile.ZipFile(path := Path(folder, "saved.iflab"), "w", 8, compresslevel=1) as archive:
        archive.writestr("lab.json", json.dumps({"version": 1, "settings": {}, "reading": {}}))
        archive.writestr("table", text)
    yield path
    book = openpyxl.Workbook()
    book.active.append([f"c{j}" for j in range(1000)])
    for i in range(51_000):
        book.active.append({1: i, 1000: i % 7})
    book.save(path := Path(folder, "sparse.xlsx"))
    yield path
    columns = dict.fromkeys(NAMES, np.resize(digits[:, 0], ROWS).astype(np.int8))
    pyarrow.parquet.write_table(pyarrow.table(columns), path := Path(folder, "table.parquet"))
    yield path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, releases() as environments:
        before, now = (with_bytecode(environment, folder) for environment in environments.values())
        command = "-m", "iforest_lab", "score"
        run(before, *command, few := write_csv(folder, 40)), run(now, *command, few)
        print("| 51 million cells | 0.1.0 | Now | Target |\n|---|---|---|---|")
        for path in files(folder):
            cost = min(run(now, *command, path, status=1) for _ in range(2))
            assert "cells" in cost.said, cost.said
            old = run(before, *command, path, status=1) if path.name == "plain.csv" else ""
            print(f"| `{path.name}` | {old} | {cost} | 2 s |", flush=True)

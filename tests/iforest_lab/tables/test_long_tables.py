"""Tables that are longer than one piece of text, one batch of lines or one block of cells."""

import io
import zipfile
from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import iforest_lab
from iforest_lab.messages import RefusalError
from iforest_lab.tables import numerals
from iforest_lab.tables.limits import Limits
from iforest_lab.tables.reading import read_table
from iforest_lab.tables.source import Source
from iforest_lab.tables.texts import BETWEEN, Texts
from tests.iforest_lab.files import download, read, rows_of, scored, upload, workbook
from tests.iforest_lab.visits import settle, visit

HEADER, N = "order,note,amount", 12_000
ROWS = [f"{i},n{i % 7},{i % 89}.5" for i in range(N)]
AMOUNTS = [i % 89 + 0.5 for i in range(N)]
BLOCKS = st.lists(st.lists(st.text("ab09.\1 é", max_size=3), min_size=1), min_size=1, max_size=5)


def file(lines, end="\n"):
    return end.join([HEADER, *lines, ""])


@given(BLOCKS, st.data())
def test_texts_behave_as_a_list_does(blocks, data):
    texts, cells = Texts(map(BETWEEN.join, blocks)), [cell for block in blocks for cell in block]
    places = st.integers(-len(cells), len(cells) - 1)
    some = slice(data.draw(places), data.draw(st.none() | places), data.draw(st.integers(1, 9)))
    assert (list(texts), texts[some], texts[some.start]) == (cells, cells[some], cells[some.start])
    gone = sorted(data.draw(st.sets(st.integers(0, len(cells) - 1))))
    assert list(texts.without(gone)) == [cell for i, cell in enumerate(cells) if i not in gone]


@given(BLOCKS)
def test_shapes_are_counted_as_if_one_by_one(blocks):
    counts = Counter()
    for block in blocks:
        numerals.count_shapes(BETWEEN.join(block), counts)
    assert counts == Counter(shape for block in blocks for shape in numerals.shapes(block))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_that_are_not_rows_are_found_far_down(end):
    lines, total = ROWS.copy(), f"Total,,{sum(AMOUNTS)}"
    for place, line in (10_000, "# moved"), (8000, HEADER), (6000, ",,"), (4000, ""):
        lines.insert(place, line)
    table = read(file([*lines, total], end))
    assert scored(table) == {"amount": AMOUNTS}
    assert table.set_aside == ["order note amount", "# moved", f"Total {sum(AMOUNTS)}"]
    assert table.lines[[0, 4000, -1]].tolist() == [2, 4003, N + 5]


def test_a_cell_may_break_wherever_a_piece_ends():
    table = read(file(f'{i},"a,\n\nb ""{i}""",{i % 89}.5' for i in range(N)))
    assert list(table.columns[1].cells) == [f'a,\n\nb "{i}"' for i in range(N)]
    assert table.lines.tolist() == list(range(2, 3 * N, 3))


def test_a_late_extra_cell_and_a_late_gap():
    table = read(file([*ROWS[:9000], "9000,n0,n/a,late", *ROWS[9001:]]))
    assert table.too_long == np.flatnonzero(table.columns[3].cells.among(["late"])).tolist()
    assert table.too_long == np.flatnonzero(np.isnan(table.columns[2].numbers)).tolist() == [9000]


def test_the_last_byte_can_decide_the_encoding():
    table = read(file([*ROWS * 4, "1,café,2.5"]).encode("cp1252"))
    assert table.columns[1].cells[-1] == "café"


def sheet(lines):
    book = openpyxl.Workbook()
    for line in HEADER, *lines:
        book.active.append(line.split(","))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("make", [lambda lines: file(lines).encode(), sheet])
def test_too_many_cells_are_refused_before_any_is_stored(make):
    steps = read_table(Source("t", make(ROWS), limits=Limits(cells=3 * N - 100)))
    progress = []
    with pytest.raises(RefusalError, match="cells"):
        progress.extend(steps)
    assert not any(progress)


def test_empty_lines_and_breaks_in_cells_do_not_count_towards_the_limit():
    lines = [*(f'{i},"a\nb",{i % 89}.5' for i in range(N)), *[",,"] * N]
    assert len(read(file(lines), limits=Limits(cells=3 * N))) == N


def test_an_array_past_the_limit_is_refused_as_it_is():
    with pytest.raises(RefusalError, match="cells"):
        iforest_lab.explain(np.broadcast_to(1.0, (510_000, 100)))


def test_parquet_is_read_across_its_batches():
    frame = pd.DataFrame({"amount": AMOUNTS, "kind": pd.Categorical([1, 2, 3] * (N // 3))})
    assert scored(read(frame.to_parquet()))["amount"] == AMOUNTS


def test_a_workbook_may_declare_no_entity():
    entity = b'<!DOCTYPE worksheet [<!ENTITY a "b">]><worksheet'
    with (
        zipfile.ZipFile(io.BytesIO(workbook())) as old,
        zipfile.ZipFile(changed := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<worksheet", entity))
    with pytest.raises(RefusalError) as refusal:
        read(changed.getvalue())
    assert refusal.value.notice.key == "file.workbook"


def test_a_long_upload_takes_its_times_as_a_job_and_is_written_whole():
    lines = [f"{i},{i // 60 % 24:02}:{i % 60:02},{i % 89}.5" for i in range(21_000)]
    lab = upload(visit("lesson=explain&trees=10"), "t.csv", file(lines).encode())
    lab.handle("set", "time", "2")
    assert (lab.lesson.time, lab.lesson.loading.pending) == (0, True)
    assert settle(lab).lesson.time == 2
    lab.handle("set", "label", "2")
    assert [notice.key for notice in settle(lab).notices] == ["label.unreadable"]
    assert lab.lesson.label == 0
    rows, findings = rows_of(download(lab, "csv")), lab.lesson.findings
    assert [",".join(list(row.values())[:3]) for row in rows] == lines
    assert [bool(row["reason"]) for row in rows] == findings.flagged.tolist()

"""Workbooks as Excel shows them. LibreOffice saved the file in `workbooks` from `shifts()`."""

import datetime
import io
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pytest

from iforest_lab.messages import RefusalError
from tests.iforest_lab.files import INPUTS, download, read, rows_of, scored, upload, workbook
from tests.iforest_lab.visits import html, settle, status, visit, words

BY_LIBREOFFICE = (Path(__file__).parent / "workbooks" / "shifts-libreoffice.xlsx").read_bytes()


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def shifts():
    worked = [datetime.timedelta(hours=20 + i * 5 % 11, minutes=30) for i in range(12)]
    pay = [f"=B{i + 2}*0+{100 + i * i}" for i in range(12)]
    rows = [
        [f"P-{i + 1}", 2134 + i % 3 * 1000, (10 + i * i % 7) / 200, worked[i], pay[i]]
        for i in range(12)
    ]
    rows[0].append("two_x000D_\nlines")
    book = book_of(Shifts=[["who", "postcode", "share", "worked", "pay", "note"], *rows])
    for letter, number_format in {"B": "00000", "C": "0.0%", "D": "[h]:mm:ss"}.items():
        for cell in book["Shifts"][letter][1:]:
            cell.number_format = number_format
    book["Shifts"].row_dimensions[4].hidden = book["Shifts"].row_dimensions[5].hidden = True
    return saved(book)


def rewritten(data, *changes):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            for before, after in changes:
                part = part.replace(before, after)
            new.writestr(name, part)
    return file.getvalue()


def strict(data):
    usual, own = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    return rewritten(
        data,
        (usual + b"spreadsheetml/2006/main", own + b"spreadsheetml/main"),
        (usual + b"officeDocument/2006/relationships", own + b"officeDocument/relationships"),
        (b"<workbook ", b'<workbook conformance="strict" '),
    )


@pytest.mark.parametrize("make", [shifts, lambda: BY_LIBREOFFICE, lambda: strict(BY_LIBREOFFICE)])
def test_cells_are_read_as_they_are_shown(make):
    table = read(make())
    first = {column.name: column.cells[0] for column in table.columns}
    assert [first[name] for name in ("postcode", "share", "worked")] == [
        "02134",
        "5.0%",
        "20:30:00",
    ]
    assert first["note"].split() == ["two", "lines"]
    assert [scored(table)[name][:2] for name in ("share", "worked")] == [[5, 5.5], [20.5, 25.5]]
    assert "postcode" not in scored(table)
    assert "hidden in the workbook are scored like the others: 2." in table.remarks[0]


def test_formulas_with_no_saved_value_are_told():
    assert scored(read(BY_LIBREOFFICE))["pay"][:3] == [100, 101, 104]
    assert len(read(BY_LIBREOFFICE).remarks) == 1
    assert "no saved value count as missing: 12." in read(shifts()).remarks[1]
    with pytest.raises(RefusalError, match="formulas whose values were never saved"):
        read(saved(book_of(Sums=[["who", "x"], ["a", "=1+1"], ["b", "=2+2"]])))


def test_the_shared_samples():
    table = read((INPUTS / "orders-cell-formats.xlsx").read_bytes())
    assert {"02134", "15.9%"} <= {*table.columns[6].cells, *table.columns[7].cells}
    assert list(scored(table)) == ["amount", "items", "minutes", "discount"]
    dates, years = (
        read((INPUTS / n).read_bytes()) for n in ("dates-as-headers.xlsx", "years-as-headers.csv")
    )
    assert list(scored(dates)) == [f"2026-0{month}-01" for month in range(1, 6)]
    assert list(scored(dates).values()) == list(scored(years).values())


def test_no_warning_of_openpyxl_reaches_the_user():
    book = book_of(Days=[["day", "x"], [1e12, 1], [45000, 5], [45001, 9]])
    book["Days"]["A2"].number_format = "yyyy-mm-dd"
    with warnings.catch_warnings(record=True, action="always") as caught:
        read(saved(book))
    assert caught == []


def test_a_short_list_does_not_pass_for_the_table_but_the_first_of_equals_does():
    short, long = ([["who", "x"], *([f"p{i}", i * i % 17] for i in range(n))] for n in (5, 60))
    assert read(saved(book_of(Rates=short, Data=long))).sheet == "Data"
    assert read(saved(book_of(May=long[:40], June=long))).sheet == "May"


def test_the_sheet_picker_stays_when_a_reading_fails():
    names = [["who", "team"], ["Al", "red"], ["Bo", "blue"]]
    lab = upload(
        visit("lesson=explain&trees=10"), "t.xlsx", saved(book_of(Names=names, More=names))
    )
    assert [notice.key for notice in lab.notices] == ["file.no_numbers"]
    assert '<option value="More"' in html(lab)
    upload(lab, "book.xlsx", workbook())
    lab.handle("set", "sheet", "Sheet")
    assert "Read me first" in words(html(settle(lab)))
    assert "of 40" in status(lab)
    lab.handle("set", "sheet", "Other")
    assert "of 2" in status(settle(lab))


@pytest.mark.parametrize(("mark", "separator"), [(",", ";"), (".", ",")])
def test_a_csv_made_from_a_workbook_opens_in_the_user_s_own_excel(mark, separator):
    lab = upload(visit("lesson=explain&trees=10"), "book.xlsx", workbook())
    data, before = download(lab, "csv", mark), status(lab)
    row = rows_of(data, delimiter=separator)[16]
    assert (row["amount"], row["anomaly_score"][1], row["date"]) == (
        f"9480{mark}5",
        mark,
        "2026-03-17",
    )
    assert status(upload(lab, "scored.csv", data)) == before

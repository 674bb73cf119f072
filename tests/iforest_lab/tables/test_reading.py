import io
import re
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iforest_lab.findings.names import usual_names
from iforest_lab.messages import RefusalError
from iforest_lab.tables import numerals
from iforest_lab.tables.limits import Limits
from tests.iforest_lab.files import (
    HEADER,
    INPUTS,
    LINES,
    ORDERS,
    read,
    rows_of,
    scored,
    workbook,
)

CLEAN = {
    name: [float(row[name]) for row in rows_of(ORDERS.encode())]
    for name in ("amount", "items", "minutes")
}


@pytest.mark.parametrize("path", sorted(INPUTS.glob("orders*")), ids=lambda path: path.name)
def test_each_way_to_save_the_orders_gives_the_same_numbers(path):
    table, gaps = read(path.read_bytes()), {"orders-gaps.csv": 4, "orders-minus-999.csv": 3}
    found = dict(list(scored(table).items())[: 3 if "formats" in path.name else None])
    numbers, clean = np.array(list(found.values())), np.array(list(CLEAN.values()))
    assert np.isnan(numbers).sum() == gaps.get(path.name, 0)
    np.testing.assert_array_equal(np.where(np.isnan(numbers), clean, numbers), clean)
    assert list(found) == list(CLEAN) or re.search("markup|persian|no-header", path.name)
    assert usual_names(table) == (0,)


@pytest.mark.parametrize(
    "text",
    [
        ORDERS.replace("\n", "\r"),
        ORDERS.replace(",", " | "),
        ORDERS.replace("\n", ",,\n"),
        "sep=;\n" + ORDERS.replace(",", ";"),
        "Orders\nExported:,2026-05-01\n\n" + ORDERS,
        ",,,Money,Size,Time\n" + ORDERS,
        "\n".join([HEADER, ",,,EUR,-,min", *LINES]),
        "\n".join([HEADER, *LINES[:20], HEADER, *LINES[20:]]),
        ORDERS + "Total,,,58253.28,217,932.3\n\nSource: the till\n",
        ORDERS.replace("North", '"North,\nby ""the"" sea"'),
        ORDERS.replace("2026-03-", "202603").replace("2026-04-", "202604"),
        ORDERS.replace("2026-03-", "Mar ").replace("2026-04-", "Apr "),
        ORDERS.replace("order_id", ""),
    ],
    ids=range(13),
)
def test_so_do_titles_totals_units_and_other_habits(text):
    assert scored(read(text)) == CLEAN


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["12.5%", "3 %", "-1%"], [12.5, 3, -1]),
        (["(1,234.50)", "$12.00", "($3.00)", "-$4", "5.25-"], [-1234.5, 12, -3, -4, -5.25]),
        (["1.234", "1.234,5", "−2,5 €", "1\u202f000"], [1234, 1234.5, -2.5, 1000]),
        (["١٢٫٥", "٣٬٤٠٠", "۷"], [12.5, 3400, 7]),
        (["1'234.5", "12,34,567", "1e3", ".5", "+2"], [1234.5, 1234567, 1000, 0.5, 2]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["3 kg", "4 kg", "5 kg", "600 g"], [3, 4, 5, np.nan]),
        (["1", "25", "3", "1e999", "1_0", "5%"], [1, 25, 3, np.nan, np.nan, np.nan]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    table = read("name\tx\n" + "".join(f"a\t{cell}\n" for cell in cells))
    np.testing.assert_array_equal(table.columns[1].numbers, numbers)


@given(st.floats(-1e12, 1e12), st.sampled_from(["{:,.2f}", "{:.4f}", "{:.6e}", "{!r}"]))
def test_any_number_reads_back_under_either_decimal_mark(value, spelling):
    english = spelling.format(value)
    german = english.translate(str.maketrans(".,", ",."))
    for cell, mark in (english, "point"), (german, "comma"):
        assert numerals.read([cell], mark, numerals.Unit()) == float(english.replace(",", ""))


def test_a_doubtful_decimal_mark_is_named_and_an_option_settles_it():
    text = "who;amount\na;987\nb;1.234\nc;2.500\n"
    with pytest.raises(RefusalError, match=r"“1.234” in row 2 of amount .* --decimal"):
        read(text)
    assert scored(read(text, decimal="comma")) == {"amount": [987, 1234, 2500]}
    assert scored(read(text, decimal="point")) == {"amount": [987, 1.234, 2.5]}
    assert scored(read(text.replace("987", "9,5")))["amount"] == [9.5, 1234, 2500]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("amount\n1,5\n2,25\n30\n", {"amount": [1.5, 2.25, 30]}),
        ("4\n50\n6\n", {"column 1": [4, 50, 6]}),
        ("1,5;2,5\n3,5;9\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 9]}),
        ("x y\n1  2.5\n30 4\n", {"x": [1, 30], "y": [2.5, 4]}),
        ("town,2024,2025\na,5,9\nb,70,3\n", {"2024": [5, 70], "2025": [9, 3]}),
        ("x,x,\n1,2,3\n9,7,5\n", {"x": [1, 9], "x (2)": [2, 7], "column 3": [3, 5]}),
        ("zip,x,c\n02134,1,7\n90210,5,7\n", {"x": [1, 5]}),
    ],
)
def test_small_tables(text, expected):
    assert scored(read(text)) == expected


def test_ragged_and_wordy_rows_are_kept():
    table = read("who,x,y\nAl,unknown,n/a\nBo,1,2\nCy,3\nDi,5,6,7\nEd,8,1\nFay Lee,,\n")
    assert len(table) == 6
    assert table.too_long == [3]
    assert table.columns[3].cells[3] == "7"


@pytest.mark.parametrize(
    ("text", "encoding", "told"),
    [("€5", "utf-8", "auto"), ("€5", "cp1252", "auto"), ("شمال", "cp1256", "cp1256")],
)
def test_encodings(text, encoding, told):
    table = read(f"a,b\n{text},1\n{text},9\n".encode(encoding), encoding=told)
    assert table.columns[0].cells[0] == text


def test_a_workbook_opens_at_its_first_table_or_at_the_sheet_asked_for():
    assert scored(read(workbook())) == CLEAN
    assert scored(read(workbook(), sheet="Other")) == {"x": [1.234, 7.125], "y": [2.5, 9.5]}
    with pytest.raises(RefusalError, match="The sheets are: Sheet, Orders, Other"):
        read(workbook(), sheet="Lost")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"a,b\n1,2\n", "at least 2 rows"),
        (b"a,b\nx,y\nz,w\n", "No column holds numbers"),
        (bytes(range(256)), "neither text nor"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old-style"),
        (ORDERS.replace(",North,1354", ',"North,1354').encode(), "line 5 is not closed"),
        (b"1," * 1025 + b"\n", "more columns than the limit of 1,024"),
        (b"1\n" * 1_048_577, "more lines than the limit"),
    ],
    ids=range(10),
)
def test_refusals_name_their_cause(data, cause):
    with pytest.raises(RefusalError, match=cause):
        read(data)


def test_a_workbook_that_unpacks_too_large_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(workbook()), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding", bytes(2_000_000))
    with pytest.raises(RefusalError, match="Unpacked"):
        read(file.getvalue(), limits=Limits(unpacked_megabytes=1))


def test_a_long_file_is_read_whole_across_its_batches():
    x = np.random.default_rng(0).normal(size=60_003)
    table = read("x,y\n" + "".join(f"{v},1\n" for v in x) + "Total,60003\n")
    assert scored(table) == {"x": x.tolist()}


PIECES = [*'0123456789,,,;;\t\n\n\n\r"".-+()%$e ', "abc", "n/a", "٣", "٫", "\xa0", "Total", "1.000"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.binary(max_size=60))
def test_any_file_gives_a_table_or_a_refusal_in_words(data):
    try:
        table = read(data)
    except RefusalError as refusal:
        outcome = str(refusal).endswith(".")
    else:
        outcome = {len(column.cells) for column in table.columns} == {len(table)}
    assert outcome


def test_comments_are_listed_not_scored():
    table = read("x,y\n1,2\n# moved house\n3,9\n5,4\n")
    assert (len(table), table.set_aside) == (3, ["# moved house"])

"""Where the table is, and what its numbers mean."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iforest_lab import explain
from iforest_lab.messages import RefusalError
from tests.iforest_lab.files import HEADER, INPUTS, LINES, ORDERS, read, scored
from tests.iforest_lab.tables.test_reading import CLEAN


def orders(*lines, at=0):
    return "\n".join([*[HEADER, *LINES][:at], *lines, *[HEADER, *LINES][at:]])


@pytest.mark.parametrize(
    "text",
    [
        orders(*(f"Sensor {i},{i}.5" for i in range(500))),
        orders(*(f"# {i}: checked on 2026-01-02, {i}, {i + 1}" for i in range(4000))),
        orders("Source,Station,Latitude,Longitude", "Till,7,52.1,4.3"),
        orders(*(f"Note {i}: gross, before returns, in dollars" for i in range(90))).replace(
            ORDERS.strip(), ORDERS.strip().replace(",", ";")
        ),
        "# Exported on 2026-01-05\n# " + ORDERS,
        orders(",,-,-,-,-", at=1),
        orders("[id],[yyyy-mm-dd],[name],[EUR],[pcs],[min]", at=1),
        orders("* Prices changed on 2026-03-20, see note 3", at=20),
        orders("Total,,,58253.28,217,932.3", at=1),
        orders(",,,58253.28,217,932.3", at=41),
        orders(
            "Mean,,,1456.33,5.42,23.31", "Figures are provisional and may change", "(a) Net", at=41
        ),
        orders("", "Footnotes", ",also here", "=====", at=41),
        orders("Source,Place,Lat,Lon,Zone,Height,Unit", "Till,7,52.1,4.3,1,2,m"),
        orders("March total,,North,32784.84,105,431.6", at=21),
    ],
    ids=range(14),
)
def test_what_lies_around_and_among_the_rows_is_listed_and_not_scored(text):
    table = read(text)
    assert scored(table) == CLEAN
    assert table.set_aside


@pytest.mark.parametrize("name", ["Total", "Average", "Total Wine", "# 1 Pizza", "Sum Yee"])
def test_a_row_that_only_has_such_a_name_is_kept(name):
    rows = [(name if i % 7 == 3 else f"Shop {i}", 10 + i * i % 23) for i in range(30)]
    assert len(read("who,x\n" + "".join(f"{who},{x}\n" for who, x in rows))) == 30


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("town,Sales,,Cost,\n,Q1,Q2,Q1,Q2", ["town", "Sales Q1", "Sales Q2", "Cost Q1", "Cost Q2"]),
        (
            ",Sales,,Cost,\ntown,2025,2026,2025,2026",
            ["town", "Sales 2025", "Sales 2026", "Cost 2025", "Cost 2026"],
        ),
        ("town,Size,,Age,\n,low,high,young,old", ["town", "low", "high", "young", "old"]),
        ("Towns by year\ntown,1990,2000,2010,2024", ["town", "1990", "2000", "2010", "2024"]),
        ("town,2026,2025,2024,2023", ["town", "2026", "2025", "2024", "2023"]),
        ("town,400,450,500,550", ["town", "400", "450", "500", "550"]),
        ("a,b,c,d", ["row", "a", "b", "c", "d"]),
    ],
)
def test_headers(head, names):
    table = read(head + "".join(f"\nT{i},{i + 7.5},{3 + i % 3},{40 - i},2.5" for i in range(9)))
    assert ([column.name for column in table.columns], len(table)) == (names, 9)


def test_a_first_line_that_could_be_either_is_asked_about():
    text = "x,380,412,700,905" + "".join(
        f"\nT{i},{i + 700},{300 + i},{400 - i},25" for i in range(9)
    )
    with pytest.raises(RefusalError, match=r"Line 1 could name .*--header"):
        read(text)
    assert [len(read(text, header=answer)) for answer in ("yes", "no")] == [9, 10]


@given(st.text(',;"\n 0123456789ab', max_size=40), st.integers(0, 39))
def test_valid_csv_is_never_refused(comment, row):
    lines = [[*line.split(","), comment * (i == row)] for i, line in enumerate(LINES)]
    csv.writer(text := io.StringIO()).writerows([[*HEADER.split(","), "comment"], *lines])
    assert scored(read(text.getvalue())).items() >= CLEAN.items()


def test_a_very_long_cell_is_read_and_an_open_quote_is_named():
    assert scored(read(ORDERS.replace("North", '"' + "x\n" * 200_000 + '"', 1))) == CLEAN
    with pytest.raises(RefusalError, match="line 2 is not closed"):
        read(ORDERS.replace("North", '"North', 1) + "\n".join(LINES * 200))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["5.50 DR", "$7 CR", "2 Dr", "9"], [5.5, -7, 2, 9]),
        (["5 Cr", "70 Cr", "12 Cr"], [5, 70, 12]),
        (
            ["1.5*", "2.5**", "3 p", "4e", "5 (r)", "6†", "7", "8", "9k"],
            [*[1.5, 2.5], *range(3, 9), np.nan],
        ),
        (["12.5% p", "3%", "4%*"], [12.5, 3, 4]),
        (['"1,234"', '"12,500"', "987"], [1234, 12500, 987]),
        (["3", "-9.99", "1.5", "-1", "-9.99", "2"], [3, np.nan, 1.5, -1, np.nan, 2]),
        (
            ["30", "-200", "900", "-200", "-200", "14", "2"],
            [30, np.nan, 900, np.nan, np.nan, 14, 2],
        ),
        (
            ["3", "999", "1", "998", "999", "2", "998", "5"],
            [3, np.nan, 1, np.nan, np.nan, 2, np.nan, 5],
        ),
        (["30", "99", "80", "99", "60"], [30, 99, 80, 99, 60]),
        (["$5", "$999.99", "$8", "$999.99", "$6"], [5, 999.99, 8, 999.99, 6]),
        (["3", "9999", "1", "2", "4"], [3, 9999, 1, 2, 4]),
        (["26:30:00", "1:15:00", "0:45:00"], [26.5, 1.25, 0.75]),
    ],
)
def test_what_a_number_means(cells, numbers):
    table = read("name,x\n" + "".join(f"a,{cell}\n" for cell in cells))
    np.testing.assert_array_equal(table.columns[1].numbers, numbers)


def test_a_sensor_that_measured_nothing_shows_its_code_to_the_others():
    table = read("a,b\n-7999,-7999\n-7999,3\n-7999,4\n-7999,9\n")
    assert np.isnan(scored(table)["b"]).tolist() == [True, False, False, False]
    assert list(scored(table)) == ["b"]


def test_columns_that_are_lined_up_with_tabs_and_spaces():
    text = "\t  size  staff\n" + "".join(
        f"Team{i} \t{50 + i * i}   {9 + i % 3}\t\n" for i in range(9)
    )
    assert list(scored(read(text))) == ["size", "staff"]


def test_a_described_row_with_no_numbers_is_kept():
    rows = [f"Land {i},L{i},{i * i},{i % 4},1,2" for i in range(9)] + [
        "Isle of the Far North,IFN"
    ] * 2
    assert len(read("name,code,a,b,c,d\n" + "\n".join(rows[::-1] + rows))) == 22


def test_a_code_is_noted_on_its_rows_and_can_be_taken_as_it_is():
    found = explain(INPUTS / "orders-minus-999.csv", trees=200)
    assert (
        sum("-999, which stands for a missing value" in found.why(i).note for i in range(40)) == 3
    )
    assert set(np.argsort(found.ranks)[:2]) == {16, 29}
    assert "a code for a missing value: −999 (in minutes)" in found.summary
    table = read((INPUTS / "orders-minus-999.csv").read_bytes(), missing_codes="no")
    assert min(scored(table)["minutes"]) == -999


@pytest.mark.parametrize("name", ["ledger-dr-cr.csv", "ledger-debit-credit.csv"])
def test_a_ledger_has_no_gaps(name):
    found = explain(INPUTS / name, trees=200)
    assert (found.ranks[12], found.why(12).name) == (1, "E-13")
    assert "9,800.00, where most rows lie between" in found.why(12).sentence
    assert not any("missing" in found.why(row).note for row in range(30))


def test_consecutive_ages_and_years_are_quantities():
    assert list(scored(read((INPUTS / "one-row-per-age.csv").read_bytes()))) == ["age", "pulse"]
    assert list(scored(read("year,n\n" + "".join(f"{1990 + i},{i}\n" for i in range(20))))) == [
        "year"
    ]


def test_lines_and_values_can_be_chosen():
    text = "\n".join(["a,b,c,d,e,f,g", "", HEADER, *LINES, "Total,,,1,2,3"]).replace(
        "25.7", "unknown"
    )
    table = read(text, header_line=3, skip_lines=(5,), keep_lines=(44,), missing=("7", "unknown"))
    assert [column.name for column in table.columns] == HEADER.split(",")
    assert list(table.lines[[0, 1, -1]]) == [4, 6, 44]
    assert np.isnan([table.columns[4].numbers[0], table.columns[5].numbers[0]]).all()
    assert table.preview.marks == {1: "aside", 3: "header", 5: "aside"}
    with pytest.raises(RefusalError, match="Line 2 cannot be the header"):
        read(text, header_line=2)


def test_an_override_of_direction_cannot_reverse_a_sentence(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(ORDERS.replace("amount", "\u202eamount").replace("5017", "\u20675017"), "utf-8")
    why = explain(path, trees=50, include="\u202eamount").why(16)
    assert (why.name, why.sentence[:19]) == ("5017", "amount is 9,480.50,")

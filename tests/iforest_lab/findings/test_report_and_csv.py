import re

from tests.iforest_lab.files import download, opened, rows_of, upload
from tests.iforest_lab.visits import html, status, visit


def test_a_report_on_twenty_rows_is_small_and_needs_nothing_else():
    report = download(visit("lesson=explain&by=top&top=20"), "report").decode()
    assert report.count("<article") == 10
    assert report.partition("The other flagged rows")[2].count('<th scope="row">') == 10
    assert len(report.encode()) < 500_000
    assert not re.search(r"<script|src=|https?:|url\(", report)


def test_markup_and_formulas_stay_text():
    lab = opened("orders-markup.csv")
    lab.handle("set", "names", "3")
    for page in html(lab), download(lab, "report").decode():
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page
        assert "<b>amount</b>" not in page
    assert rows_of(download(lab, "csv"))[29]["branch"] == "'=1+1"

    text = "=a,who\n-5,@x\n-4,-2+3\n-4.5,+cmd\n-4.2,-\n" + "-4.1,y\n" * 9 + "900,z\n"
    rows = rows_of(download(upload(lab, "t.csv", text.encode()), "csv"))
    assert [row["who"] for row in rows[:4]] == ["'@x", "'-2+3", "'+cmd", "-"]
    assert rows[0]["'=a"] == "-5"
    assert rows[-1]["reason"].startswith("'=a is 900")


def test_the_csv_opens_in_the_excel_that_the_table_came_from_and_can_be_scored_again():
    lab = opened("orders-german-excel.csv")
    data, before = download(lab, "csv"), status(lab)
    assert data.startswith(b"\xef\xbb\xbf")
    row = rows_of(data, delimiter=";")[16]
    assert (row["branch"], row["amount"], row["anomaly_score"][:4]) == ("Köln", "9.480,50", "0,74")
    assert status(upload(lab, "scored.csv", data)) == before


def test_the_first_page_stands_alone_and_its_counts_add_up():
    lab = visit("lesson=explain&table=machine&trees=100")
    report = download(lab, "report").decode()
    first_page, _, rest = report.partition('class="new-page"')
    for part in "What was checked.", "<svg", "Is it any good?", "What this does not mean.":
        assert part in first_page
    groups = dict(re.findall(r'<th scope="row">(\w+ is \w+)</th><td>(\d+)', first_page))
    assert sum(map(int, groups.values())) == lab.lesson.findings.count
    assert int(groups["vibration is high"]) >= 90
    assert rest.count("<article") == len(lab.lesson.findings.episodes)
    assert "<sup>" not in report.partition("Appendix")[0]

import base64
import csv
import datetime
import io
from pathlib import Path
from urllib.parse import urlencode

import openpyxl

from iforest.utils.progress import finish
from iforest_lab.findings.analysis import analyse
from iforest_lab.findings.case import Case
from iforest_lab.findings.opening import case_of
from iforest_lab.findings.options import read_options
from iforest_lab.lessons.explain.tokens import link_to_case
from iforest_lab.tables.reading import read_table
from iforest_lab.tables.source import Source
from tests.iforest_lab.visits import settle, visit

INPUTS = Path(__file__).parent / "tables" / "inputs"
ORDERS = (INPUTS / "orders.csv").read_text(encoding="utf-8")
HEADER, *LINES = ORDERS.splitlines()


def read(data, **options):
    return finish(
        read_table(Source("t.csv", data.encode() if isinstance(data, str) else data, **options))
    )


def scored(table):
    """The numbers of each scored column, by name."""
    return {table.columns[j].name: table.columns[j].numbers.tolist() for j in table.usual_scored}


def judge(table, **fields):
    """The findings under these fields of a link."""
    case, fields = Case(table), {name: str(v) for name, v in ({"trees": 200} | fields).items()}
    return finish(analyse(case, read_options(case, fields)))


def rows_of(data, **dialect):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), **dialect))


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    orders, other = book.create_sheet("Orders"), book.create_sheet("Other")
    orders.append(HEADER.split(","))
    for line in LINES:
        number, day, branch, *values = line.split(",")
        orders.append([int(number), datetime.date.fromisoformat(day), branch, *map(float, values)])
    for row in ["x", "y"], [1.234, "2,5"], [7.125, "9,5"]:
        other.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def upload(lab, name, data, purpose="table"):
    lab.handle("begin_upload", name, len(data), purpose, name)
    if data and not lab.notices:
        lab.handle("add_to_upload", name, 0, base64.b64encode(data).decode())
    return settle(lab)


def download(lab, *kind):
    lab.handle("download", *kind)
    parcels = settle(lab).lesson.outbox
    data = b"".join(base64.b64decode(parcel.get("piece", "")) for parcel in parcels)
    parcels.clear()
    return data


def opened(name):
    return upload(visit("lesson=explain"), name, (INPUTS / name).read_bytes())


def shown(table, model=None, reference=None, **fields):
    return visit(urlencode(fields | link_to_case(case_of(table, model, reference)[0])))

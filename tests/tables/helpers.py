import base64
import csv
import io
from pathlib import Path

from iforest.steps import finish
from iforest_lab.findings.scoring import score_table
from iforest_lab.findings.verdict import Verdict
from iforest_lab.tables.source import Source
from iforest_lab.tables.table import read_table
from tests.lab.visits import settle

INPUTS = Path(__file__).parent / "inputs"
ORDERS = (INPUTS / "orders.csv").read_text(encoding="utf-8")


def read(data, **options):
    return finish(
        read_table(Source("t.csv", data.encode() if isinstance(data, str) else data, **options))
    )


def scored(table):
    """The numbers of each scored column, by name."""
    return {table.columns[j].name: table.columns[j].numbers.tolist() for j in table.usual_scored}


def judge(table, *line, trees=200):
    return Verdict(finish(score_table(table, table.usual_scored, 0, trees)), *line)


def rows_of(data, **dialect):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), **dialect))


def upload(lab, name, data):
    lab.handle("begin_upload", name, len(data))
    lab.handle("add_to_upload", base64.b64encode(data).decode())
    return settle(lab)


def download(lab, kind):
    lab.handle("download", kind)
    parcels = settle(lab).lesson.outbox
    data = b"".join(base64.b64decode(parcel.get("piece", "")) for parcel in parcels)
    parcels.clear()
    return data

import gzip
import io
import sys

import numpy as np
import pandas as pd
import pytest

from iforest_lab import explain
from iforest_lab.messages import RefusalError
from iforest_lab.tables.limits import Limits
from tests.iforest_lab.files import INPUTS, ORDERS, read, scored

RANDOM = np.random.default_rng(0)
WHOLE, FRACTIONS = RANDOM.choice([2001, 3105, 4417, 9200], 60), RANDOM.uniform(1, 90, 60).round(2)
YES_NO = (RANDOM.random(60) < 0.2).astype(float)
ROLES = {
    "code": (
        WHOLE,
        "VendorNum, Cardnum, InvNum, MERCHZIP, account, GL Account, postal_code, Card Number, "
        "vendor, Check No., Kundennummer, customerid",
    ),
    "label": (YES_NO, "anomaly, is_fraud, isFlaggedFraud, Class, changepoint, label, outlier"),
    "quantity": (
        WHOLE,
        "paid, humid, invoice total, spend per customer, number of cards, NO, SNR, orders",
    ),
    "time": (np.arange(60) // 2, "Time"),
}


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        *(
            (name, values, role)
            for role, (values, names) in ROLES.items()
            for name in names.split(", ")
        ),
        *((name, FRACTIONS, "quantity") for name in ("invoice", "target", "fraud_loss", "time")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_column_s_role_follows_from_its_name_and_values(name, values, role):
    table = read(pd.DataFrame({name: values, "x": FRACTIONS}).to_csv(index=False))
    assert table.columns[0].role == role
    assert (0 in table.usual_scored) == (role == "quantity")


def test_a_frame_s_categorical_is_a_category_and_any_role_can_be_changed():
    table = pd.DataFrame({"size": pd.Categorical(WHOLE), "account": WHOLE, "x": FRACTIONS})
    assert explain(table, trees=10).columns == ["x"]
    assert explain(table, roles={"account": "quantity", "x": "code"}, trees=10).columns == [
        "account"
    ]
    with pytest.raises(ValueError, match="cannot have the role “price”"):
        explain(table, roles={"x": "price"})


def parquet():
    pd.read_csv(INPUTS / "orders.csv", parse_dates=["date"]).to_parquet(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("make", [parquet, lambda: gzip.compress(ORDERS.encode())])
def test_parquet_and_gzip_open_within_the_limits_or_say_that_they_are_damaged(make):
    data = make()
    assert scored(read(data)) == scored(read(ORDERS))
    with pytest.raises(RefusalError, match="more lines than the limit"):
        read(data, limits=Limits(lines=30))
    with pytest.raises(RefusalError, match="damaged"):
        read(data[:40] + data[-20:])


def test_a_small_gzip_file_cannot_fill_the_memory():
    with pytest.raises(RefusalError, match="larger than the limit of 1 MB"):
        read(gzip.compress(b"1,2\n" * 300_000), limits=Limits(megabytes=1))


def test_parquet_names_the_extra_that_it_needs(monkeypatch):
    data = parquet()
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(RefusalError, match=r"iforest-lab\[parquet\]"):
        read(data)

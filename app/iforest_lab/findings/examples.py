"""Made-up cases, each with a few faults planted in it, and the settings that suit it."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from iforest import IsolationForest
from iforest.utils.arrays import Floats
from iforest_lab.findings.case import Case
from iforest_lab.findings.models.fitted import Fitted
from iforest_lab.tables.frames import FrameColumns
from iforest_lab.tables.sample import made_up_table, sample
from iforest_lab.tables.table import Table

EXAMPLES = "payments", "machine", "pipeline"
# Rows, counted from 0.
LARGE_FOR_CATERER, SMALL_FOR_LANDLORD = 411, 137
SHAKING, OVERHEATING = range(210, 300), range(430, 445)
HUGE_INCOME, LONG_LOAN = 23, 71


class Example(NamedTuple):
    case: Case
    fields: dict[str, str]  # as in a link


def example(name: str = "") -> Example:
    """One of EXAMPLES, or with no name the orders. Visitors share it, and only read it."""
    return {"": _orders, "payments": _payments, "machine": _machine, "pipeline": _pipeline}[name]()


@cache
def _orders() -> Example:
    return Example(Case(sample()), {})


@cache
def _payments() -> Example:
    """Two amounts are ordinary in the table, but not for their vendor."""
    random, n = np.random.RandomState(1), 600
    usual = {"Caterer": 140, "Courier": 35, "Printer": 420, "Cleaner": 900, "Landlord": 3600}
    vendor = random.choice(list(usual), n).astype(object)
    amount = np.array([usual[name] for name in vendor]) * np.exp(random.uniform(-0.3, 0.3, n))
    vendor[LARGE_FOR_CATERER], amount[LARGE_FOR_CATERER] = "Caterer", 3480
    vendor[SMALL_FOR_LANDLORD], amount[SMALL_FOR_LANDLORD] = "Landlord", 365
    vendor[[50, 250, 450]], amount[[50, 250, 450]] = "Locksmith", (120, 155, 410)
    days = np.datetime64("2026-01-05") + (np.arange(n) // 4).astype("timedelta64[D]")
    rows = (f"INV-{7001 + i},{days[i]},{vendor[i]},€{amount[i]:.2f}" for i in range(n))
    return Example(Case(_table("payments", "invoice,date,vendor,amount", rows)), {"within": "3"})


@cache
def _machine() -> Example:
    """A pump, minute by minute: a healthy day, and then one on which it shakes and overheats."""
    random = np.random.RandomState(2)

    def day(name: str, date: str, faulty: bool) -> Table:
        vibration, heat, flow, current = random.normal(
            [2.4, 61, 128, 11], [0.1, 0.8, 2, 0.3], (600, 4)
        ).T
        fault = np.zeros(600, dtype=int)
        if faulty:
            vibration[SHAKING] += np.linspace(1.5, 4, len(SHAKING))
            heat[OVERHEATING] += 14
            fault[[*SHAKING, *OVERHEATING]] = 1
        times = np.datetime64(f"{date}T07:00") + np.arange(600).astype("timedelta64[m]")
        rows = (
            f"{str(times[i]).replace('T', ' ')},{vibration[i]:.2f},{heat[i]:.1f}°C,{flow[i]:.1f},"
            f"{current[i]:.1f} A,{fault[i]}"
            for i in range(600)
        )
        return _table(name, "time,vibration,temperature,flow,current,fault", rows)

    healthy, later = day("healthy-day", "2026-04-13", False), day("pump", "2026-04-14", True)
    return Example(Case(later, reference=healthy), {"time": "1", "label": "6", "tab": "time"})


class _Preparation:
    """A pipeline's step: it standardises three numbers, and gives each purpose a column."""

    PURPOSES = "car", "home", "study"
    n_features_in_ = 4

    def __init__(self, training: Any) -> None:
        numbers = training[:, :3].astype(float)
        self.mean, self.sd = numbers.mean(axis=0), numbers.std(axis=0)

    def transform(self, X: Any) -> Floats:
        one_hot = [X[:, 3] == purpose for purpose in self.PURPOSES]
        return np.column_stack([(X[:, :3].astype(float) - self.mean) / self.sd, *one_hot])


@cache
def _pipeline() -> Example:
    """New loan applications, scored by a model whose training rows are no longer at hand."""
    random, n, new = np.random.RandomState(3), 2120, 120
    income = 100 * np.round(random.triangular(220, 420, 900, n))
    loan = 100 * np.round(random.triangular(20, 120, 300, n))
    months = 6 * random.binomial(10, 0.5, n) + 6
    income[HUGE_INCOME], months[LONG_LOAN], loan[LONG_LOAN] = 540_000, 84, 33_000
    purpose = random.choice(_Preparation.PURPOSES, n)
    values = [*(column.astype(int).tolist() for column in (income, loan, months)), purpose.tolist()]
    training = np.array(values, dtype=object).T[new:]
    step = _Preparation(training)
    forest = IsolationForest(300, contamination=0.01, random_state=0).fit(step.transform(training))

    names, values = ["income", "loan", "months", "purpose"], [column[:new] for column in values]
    cells = ([f"L-{301 + i}" for i in range(new)], *values)
    rows = (",".join(map(str, row)) for row in zip(*cells, strict=True))
    columns = FrameColumns(["application", *names], list(cells), from_index=1)
    model = Fitted(forest, [step], float(np.nextafter(-forest.offset_, 1))).model_of(columns, None)
    return Example(Case(_table("applications", ",".join(columns.names), rows), model), {})


def _table(name: str, header: str, rows: Iterable[str]) -> Table:
    return made_up_table(name, [header, *rows])

"""A made-up table of deliveries, with a few oddities planted in it."""

from dataclasses import replace
from functools import cache

import numpy as np

from iforest.utils.progress import finish
from iforest_lab.tables.reading import read_table
from iforest_lab.tables.source import Source
from iforest_lab.tables.table import Table

# Rows, counted from 0.
TYPO, SLOW, MISMATCH, GENEROUS, RARE_DEPOT, GAP = 216, 87, 141, 158, 202, 29


@cache
def sample() -> Table:
    """250 orders. Visitors share the table, and only read it."""
    random, n = np.random.RandomState(4), 250
    items = 2 + random.binomial(12, 0.4, n)
    amount = items * random.uniform(15, 21, n)
    discount = random.triangular(0, 6, 14, n)
    distance = random.triangular(1, 5, 12, n)
    minutes = 12 + 2.6 * distance + random.uniform(-4, 4, n)
    depot = random.choice(["North", "Harbour", "Centre"], n).astype(object)

    amount[TYPO] *= 100
    minutes[SLOW], discount[GENEROUS], depot[RARE_DEPOT] = 148, 65, "Airport"
    items[MISMATCH], amount[MISMATCH], distance[MISMATCH], minutes[MISMATCH] = 10, 58, 2.6, 39

    days = np.datetime64("2026-03-01") + (np.arange(n) // 5).astype("timedelta64[D]")
    lines = ["order,date,depot,amount,items,discount,distance,minutes"] + [
        f"A-{1001 + i},{days[i]},{depot[i]},€{amount[i]:.2f},{items[i]},{discount[i]:.0f}%,"
        f"{distance[i]:.1f} km,{'' if i == GAP else round(minutes[i])}"
        for i in range(n)
    ]
    return made_up_table("orders", lines)


def made_up_table(name: str, lines: list[str]) -> Table:
    """Each of its columns needs a message under `made_up_columns`."""
    table = finish(read_table(Source(f"made-up-{name}.csv", "\n".join(lines).encode())))
    return replace(table, columns=[replace(column, is_made_up=True) for column in table.columns])

"""Tables with faults whose right reasons are known."""

import numpy as np
import pandas as pd

SENSORS = ["shake", "heat", "flow", "volts", "amps"]


def machine(n, seed, faulty=slice(0)):
    """In the faulty rows `shake` is 100 sd off."""
    random = np.random.default_rng(seed)
    values = random.normal([0.23, 88, 128, 230, 2.5], [0.003, 0.3, 0.5, 9, 0.4], (n, 5))
    table = pd.DataFrame(values.round(4), columns=SENSORS)
    table.iloc[faulty, 0] += 0.3
    return table


def staff(n=400, seed=0):
    random = np.random.default_rng(seed)
    grade = random.choice(["junior", "middle", "senior"], n)
    pay = pd.Series(grade).map({"junior": 40_000, "middle": 70_000, "senior": 120_000})
    return pd.DataFrame(
        {
            "grade": grade,
            "pay": (pay * random.uniform(0.85, 1.15, n)).round(),
            "age": random.integers(22, 65, n),
            "hours": random.normal(38, 3, n).round(1),
        }
    )

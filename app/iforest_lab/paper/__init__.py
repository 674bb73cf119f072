"""Rerun the paper's Table 3 and its experiment on noise: python -m iforest_lab.paper"""

import argparse
import sys
from collections.abc import Sequence
from statistics import mean

from iforest.utils.progress import finish
from iforest_lab import sets
from iforest_lab.paper.methods import METHODS, feasible, run
from iforest_lab.paper.noise import fit_with_noise

SEEDS = range(10)
REAL_SETS = [name for name in sets.SETS if name != sets.STAND_IN]


def tolerance(name: str) -> float:
    """How far our mean may lie from the paper's. On Smtp, scikit-learn is above the paper too."""
    return 0.04 if name == "smtp" else 0.03


def forest_aucs(name: str) -> list[float]:
    """The forest's AUC on a whole set, for each seed."""
    return [finish(run(name, "iforest", sets.SETS[name].rows, seed)).auc for seed in SEEDS]


def noise_aucs(name: str) -> list[float]:
    """Mean AUC with no noise, with 506 uniform columns, and with those and selection."""
    cases = ("random", 0), ("random", 506), ("kurtosis", 506)
    return [
        mean(finish(fit_with_noise(name, "uniform", *case, seed)).auc for seed in SEEDS)
        for case in cases
    ]


def main(arguments: Sequence[str] | None = None) -> int:
    """Print Markdown tables. The status is 1 if a set is missing or out of tolerance."""
    parser = argparse.ArgumentParser(prog="python -m iforest_lab.paper", description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"of {', '.join(REAL_SETS)}")
    parser.add_argument("--download", action="store_true", help="fetch the sets that are missing")
    parser.add_argument("--rivals", action="store_true", help="run ORCA and LOF too")
    options = parser.parse_args(arguments)
    if unknown := set(options.sets) - set(REAL_SETS):
        parser.error(f"there is no real set named {', '.join(sorted(unknown))}")
    asked = options.sets or REAL_SETS
    names = [name for name in asked if _obtain(name, options.download)]

    rivals = METHODS[1:] if options.rivals else ()
    columns = ["Set", "Paper", "Here", "Worst to best seed", "Difference", "Within tolerance"]
    _header(*columns, *(f"{method.upper()}: paper, here" for method in rivals))
    agreed = [_compare(name, rivals) for name in names]
    if noisy := [name for name in ("mammography", "annthyroid") if name in names]:
        print()
        _header("Set", "No noise", "506 noise columns", "With selection by kurtosis")
        for name in noisy:
            _row(sets.SETS[name].title, *(f"{area:.3f}" for area in noise_aucs(name)))
    return int(names != asked or not all(agreed))


def _obtain(name: str, download: bool) -> bool:
    try:
        if download:
            finish(sets.download(name))
        sets.load(name)
    except sets.DataError as error:
        print(f"Left out: {error}", file=sys.stderr)
        return False
    return True


def _compare(name: str, rivals: Sequence[str]) -> bool:
    entry, areas = sets.SETS[name], forest_aucs(name)
    difference = mean(areas) - entry.auc["iforest"]
    agrees = abs(difference) <= tolerance(name)
    cells = [entry.title, f"{entry.auc['iforest']:.2f}", f"{mean(areas):.3f}"]
    cells += f"{min(areas):.3f} to {max(areas):.3f}", f"{difference:+z.3f}", ("no", "yes")[agrees]
    for method in rivals:
        quoted = f"{entry.auc[method]:.2f}" if method in entry.auc else "none"
        possible = method in feasible(entry.rows)
        live = f"{finish(run(name, method, entry.rows, 0)).auc:.2f}" if possible else "not run"
        cells.append(f"{quoted}, {live}")
    _row(*cells)
    return agrees


def _header(*names: str) -> None:
    _row(*names)
    print("|---" * len(names) + "|")


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)

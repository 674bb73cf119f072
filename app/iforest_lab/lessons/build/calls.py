"""scikit-learn's calls: the code that the page shows, and its results.

A lesson cannot import scikit-learn, so the results are those of our estimator, with the same calls.
"""

from functools import lru_cache

from iforest import IsolationForest
from iforest.estimator import Contamination
from iforest.utils.arrays import Bools, Floats, read_only
from iforest.utils.progress import Steps
from iforest_lab.compute.score_maps import score_map
from iforest_lab.findings.analysis import Findings, analyse
from iforest_lab.findings.opening import case_of
from iforest_lab.findings.options import read_options
from iforest_lab.lessons.build.questions import CALLS
from iforest_lab.lessons.build.readings import COLUMNS, FRAME, PSI, readings

_FIT = """\
from sklearn.ensemble import IsolationForest

model = IsolationForest(max_samples={psi}, random_state={seed})
model.fit(X)
"""
_CODE = {
    "sign": _FIT + "values = model.score_samples(X)\noddest = «{call}»",
    "auto": _FIT + "flagged = model.predict(X) == -1",
    "contamination": _FIT
    + """\
model.set_params(contamination={share}).fit(X)
values = model.score_samples(X)
flagged = model.predict(X) == -1""",
    "reasons": _FIT
    + """\
oddest = model.score_samples(X).argmin()
table = {{"temperature": X[:, 0], "speed": X[:, 1]}}
why = «{call}»""",
}


def code(call: str, option: str | None, seed: int, share: float) -> str:
    """The program for one question, with any blank as «call». It takes the readings as X."""
    # Shown any sooner, the import would give the answer away.
    imports = "import iforest_lab\n" * ((call, option) == ("reasons", "right"))
    return imports + _CODE[call].format(psi=PSI, seed=seed, share=share, call=call)


@lru_cache(maxsize=32)
def model(seed: int, contamination: Contamination = "auto") -> IsolationForest:
    """Visitors share it, and only read it."""
    forest = IsolationForest(max_samples=PSI, contamination=contamination, random_state=seed)
    return forest.fit(readings(seed).X)


@lru_cache(maxsize=32)
def values(seed: int, contamination: Contamination = "auto") -> Floats:
    """What `score_samples` gives for the readings."""
    return read_only(model(seed, contamination).score_samples(readings(seed).X))


def flagged(seed: int, contamination: Contamination = "auto") -> Bools:
    """Where `predict` gives -1."""
    return values(seed, contamination) < model(seed, contamination).offset_


@lru_cache(maxsize=8)
def model_map(seed: int) -> Floats:
    return score_map(model(seed), FRAME)


def row_picked(option: str, values: Floats) -> int:
    """The row that an option of the question on the sign takes for the oddest."""
    return int(eval(CALLS["sign"].options[option], {"values": values}))


def findings(seed: int) -> Steps[Findings]:
    """What `iforest_lab.explain(table, model)` works out."""
    case, _ = case_of(dict(zip(COLUMNS, readings(seed).X.T, strict=True)), model(seed))
    return (yield from analyse(case, read_options(case, {})))

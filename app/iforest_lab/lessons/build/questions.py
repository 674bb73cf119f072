"""What the learner chooses among: lines of `iforest.reference`, then scikit-learn's calls."""

from typing import NamedTuple

LETTERS = "abc"


class Question(NamedTuple):
    """Links give an option by its place, so the order of the options must stay."""

    options: dict[str, str]  # each one's code by its name, or "" if it is put in words
    function: str = ""  # the function of `iforest.reference` that has the blank

    @property
    def right(self) -> str:
        return self.options["right"]

    def letter(self, option: str) -> str:
        return LETTERS[list(self.options).index(option)]


LINES = {
    "column": Question(
        {
            "widest": "np.ptp(X, axis=0).argmax()",
            "right": "key.choose_column(varies)",
            "first": "np.flatnonzero(varies)[0]",
        },
        "grow_tree",
    ),
    "threshold": Question(
        {
            "median": "np.median(X[:, column])",
            "whole": "key.draw_between(table[:, column].min(), table[:, column].max())",
            "right": "key.draw_between(X[:, column].min(), X[:, column].max())",
        },
        "grow_tree",
    ),
    "stop": Question(
        {
            "right": "depth == limit or not varies.any()",
            "unlimited": "len(X) <= 1 or not varies.any()",
            "early": "depth <= limit or not varies.any()",
        },
        "grow_tree",
    ),
    "sample": Question(
        {"all": "X", "head": "X[:psi]", "right": "X[rows]"},
        "grow_forest",
    ),
    "leaf": Question(
        {"zero": "0", "right": "c(node.size)", "size": "float(node.size)"},
        "path_length",
    ),
    "score": Question(
        {
            "right": "np.exp2(-h / c(psi))",
            "rows": "np.exp2(-h / c(len(table)))",
            "sign": "np.exp2(h / c(psi))",
        },
        "anomaly_scores",
    ),
}
CALLS = {
    "sign": Question(
        {
            "highest": "values.argmax()",
            "middle": "abs(values + 0.5).argmin()",
            "right": "values.argmin()",
        }
    ),
    "auto": Question({"none": "", "right": "", "planted": ""}),
    "contamination": Question({"right": "", "scores": "", "trees": ""}),
    "reasons": Question(
        {
            "importances": "model.feature_importances_",
            "right": "iforest_lab.explain(table, model).why(oddest)",
            "decision": "model.decision_function(X)[oddest]",
        }
    ),
}
QUESTIONS = LINES | CALLS
